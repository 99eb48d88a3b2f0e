; Aliases of kernels, functions, variables and parts of variables.
;
; DEFINE: %{launch} = --kernel first --kernel second --kernel plain --kernel also_plain \
; DEFINE:   --set start=i32:100 --dump pair:i32
; RUN: %run %s --no-toolkit %{launch} | FileCheck %s --match-full-lines
; RUN: %link | llc -mcpu=sm_90 -o %t.ptx && %run %t.ptx %{launch} | FileCheck %s --match-full-lines
; CHECK:      @first and @start stay in a string
; CHECK-NEXT: @first and @start stay in a string
; CHECK-NEXT: 2
; CHECK-NEXT: 203
;
; Another unit may still use them.
; RUN: %compile --emit-llvm | grep '^@second = alias'
;
; Lowering again changes nothing.
; RUN: llvm-link -S %s | %ptxrt lower -o %t.ll && %ptxrt lower %t.ll | diff - %t.ll
; RUN: %exits 2 %ptxrt lower %s 2>&1 | grep 'is not IR as LLVM prints it'
target triple = "nvptx64-nvidia-cuda"

$unit.add = comdat any

@text = private constant [36 x i8] c"@first and @start stay in a string\0A\00"
@pair = addrspace(1) global [2 x i32] [i32 0, i32 3]
@unit.start = private addrspace(1) externally_initialized global i32 0
@table = internal global ptr @sum

@start = alias i32, ptr addrspace(1) @unit.start
@low = alias i32, ptr addrspacecast (ptr addrspace(1) @pair to ptr)
@high = internal alias i32, getelementptr (i32, ptr @low, i64 1)
@sum = alias void (ptr, i32), ptr @"odd name"
@"odd name" = internal alias void (ptr, i32), ptr @unit.add
@first = alias void (), ptr @unit.kernel
@second = alias void (), ptr @first
@also_plain = weak alias void (), ptr @plain

declare ptx_device i32 @vprintf(ptr, ptr)

define internal void @unit.add(ptr %to, i32 %amount) comdat {
  %old = load i32, ptr %to
  %new = add i32 %old, %amount
  store i32 %new, ptr %to
  ret void
}

define private ptx_kernel void @unit.kernel() {
  %amount = load i32, ptr addrspace(1) @start
  call void @sum(ptr @high, i32 %amount)
  call ptx_device i32 @vprintf(ptr @text, ptr null)
  ret void
}

define ptx_kernel void @plain() !dbg !3 {
  %add = load volatile ptr, ptr @table, !dbg !4
  call void %add(ptr @low, i32 1), !dbg !4
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: DebugDirectivesOnly)
!2 = !DIFile(filename: "unit.c", directory: "/")
!3 = distinct !DISubprogram(name: "plain", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 2, scope: !3)
