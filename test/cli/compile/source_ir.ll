; A kernel may be LLVM IR, as text or as bitcode.
; RUN: %run %s --arg i32:7 2>&1 | FileCheck %s --implicit-check-not warning
; RUN: llvm-as %s -o %t.bc
; RUN: %run %t.bc --arg i32:7 | FileCheck %s --implicit-check-not warning
; CHECK: IR got 7

target triple = "nvptx64-nvidia-cuda"

@format = private constant [11 x i8] c"IR got %d\0A\00"

declare i32 @vprintf(ptr, ptr)

define ptx_kernel void @show(i32 %value) {
  %packed = alloca i32
  store i32 %value, ptr %packed
  call i32 @vprintf(ptr @format, ptr %packed)
  ret void
}
