; A variable that is one 16-bit float starts with its value: 1.5 + 2 * 20.25 is 42.
; RUN: %exits 42 %run %s --arch sm_90
target triple = "nvptx64-nvidia-cuda"

@small = global half 1.5, align 2
@large = internal addrspace(1) constant bfloat 20.25
@text = constant [17 x i8] c" global half 0xH0"

define i32 @main() {
  %half = load volatile half, ptr @small
  %bfloat = load volatile bfloat, ptr addrspace(1) @large
  %a = fpext half %half to float
  %b = fpext bfloat %bfloat to float
  %twice = fadd float %b, %b
  %sum = fadd float %a, %twice
  %status = fptosi float %sum to i32
  ret i32 %status
}
