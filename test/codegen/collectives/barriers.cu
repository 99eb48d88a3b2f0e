// Jump threading must not copy a barrier that lies between two tests of one condition.
// DEFINE: %{check} = FileCheck %s --implicit-check-not barrier. --implicit-check-not bar. --implicit-check-not call
// RUN: %compile -O1 | %{check}
// RUN: %compile -O2 | %{check}
// RUN: %compile -O3 | %{check}
// RUN: %compile -O3 --runtime driver | %{check}

template <class Wait>
__device__ void between_branches(volatile int *cells, int condition, Wait wait) {
  if (condition != 0) {
    cells[0] = 1;
  }
  const int result = wait();
  if (condition != 0) {
    cells[1] = result;
  }
}

// The barrier follows the label at which the first branch rejoins, and comes before the second.
PTXRT_KERNEL void ours(int *cells, int condition) {
  between_branches(cells, condition, [] {
    ptxrt_syncthreads();
    return 2;
  });
}
// CHECK-LABEL: .entry ours(
// CHECK:       bra [[JOIN:\$L__BB[0-9_]+]];
// CHECK:       [[JOIN]]:
// CHECK-NOT:   bra
// CHECK:       barrier.sync 0;
// CHECK:       bra

PTXRT_KERNEL void cuda_builtin(int *cells, int condition) {
  between_branches(cells, condition, [] {
    __syncthreads();
    return 2;
  });
}
// CHECK-LABEL: .entry cuda_builtin(
// CHECK:       bra [[JOIN:\$L__BB[0-9_]+]];
// CHECK:       [[JOIN]]:
// CHECK-NOT:   bra
// CHECK:       bar.sync 0;
// CHECK:       bra

// Only the second branch uses the result, and the barrier must not sink into it.
PTXRT_KERNEL void count(int *cells, int condition) {
  between_branches(cells, condition, [] { return ptxrt_syncthreads_count(1); });
}
// CHECK-LABEL: .entry count(
// CHECK:       bra [[JOIN:\$L__BB[0-9_]+]];
// CHECK:       [[JOIN]]:
// CHECK-NOT:   bra
// CHECK:       barrier.red.popc.u32
// CHECK:       bra

PTXRT_KERNEL void any_and_all(int *cells, int condition) {
  between_branches(cells, condition, [=] {
    return ptxrt_syncthreads_or(condition) + ptxrt_syncthreads_and(condition);
  });
}
// CHECK-LABEL:   .entry any_and_all(
// CHECK:         bra [[JOIN:\$L__BB[0-9_]+]];
// CHECK:         [[JOIN]]:
// CHECK-NOT:     bra
// CHECK-COUNT-2: barrier.red.or.pred
// CHECK:         bra
