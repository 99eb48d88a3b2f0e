; alloca takes from the thread's stack, and stackrestore gives it back.
; RUN: %run %kernel --arg list:i32:100 --dump 0 | FileCheck %s --match-full-lines
; RUN: %run %kernel{-O0} --arg list:i32:100 --dump 0 | FileCheck %s --match-full-lines
; CHECK: 4950
; RUN: %exits 1 %run %kernel --arg list:i32:1000 --stack 1K 2>&1 | FileCheck %s --check-prefix OVERFLOW
; OVERFLOW: --stack
define ptx_kernel void @grow(ptr %count) {
entry:
  %end = load i32, ptr %count
  br label %loop

loop:
  %index = phi i32 [ 0, %entry ], [ %length, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %length = add i32 %index, 1
  %saved = call ptr @llvm.stacksave()
  %items = alloca i32, i32 %length
  %last = getelementptr i32, ptr %items, i32 %index
  store volatile i32 %index, ptr %last
  %item = load volatile i32, ptr %last
  %total = add i32 %sum, %item
  call void @llvm.stackrestore(ptr %saved)
  %more = icmp slt i32 %length, %end
  br i1 %more, label %loop, label %done

done:
  store i32 %total, ptr %count
  ret void
}
