; A front end that does not declare the barrier convergent is safe, because linking comes first.
; RUN: %compile -O3 | FileCheck %s --implicit-check-not barrier.sync
target triple = "nvptx64-nvidia-cuda"

declare void @ptxrt_syncthreads()
declare ptr @malloc(i64)

; CHECK-LABEL: .entry between_branches(
; CHECK:       barrier.sync 0;
define ptx_kernel void @between_branches(ptr %cells, i32 %condition) {
entry:
  %holds = icmp ne i32 %condition, 0
  br i1 %holds, label %first, label %middle
first:
  store volatile i32 1, ptr %cells
  br label %middle
middle:
  call void @ptxrt_syncthreads()
  br i1 %holds, label %second, label %end
second:
  store volatile i32 2, ptr %cells
  br label %end
end:
  ret void
}

; The optimiser does not assume that an impossible malloc succeeds.
; CHECK-LABEL: .entry huge_malloc(
; CHECK:       call.uni {{.*}}ptxrt_heap_allocate
; CHECK:       st.global.b8 {{.*}}, {{1|%.*}};
define ptx_kernel void @huge_malloc(ptr %out) {
  %block = call ptr @malloc(i64 1099511627776)
  %is_null = icmp eq ptr %block, null
  store i1 %is_null, ptr %out
  ret void
}
