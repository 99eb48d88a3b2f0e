// ptxrt_syncthreads, and its forms that reduce a predicate.
// SEEDS: 1 --check, 2, 3
// RUN: %run %kernel --kernel reverse --block 200 --arg zeros:i32:200 --dump 0 > %t
// RUN: %expect-lines exact %t "range(199, -1, -1)"
// RUN: %run %kernel --kernel reduce --block 100 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --kernel reduce --block 100 | FileCheck %s --match-full-lines

// Odd and even threads reach the barrier through different copies of the call.
PTXRT_KERNEL void reverse(int *out) {
  __shared__ volatile int cells[200];
  const int me = threadIdx.x;
  if (me % 2 == 0) {
    cells[me] = me;
    ptxrt_syncthreads();
    out[me] = cells[199 - me];
  } else {
    atomicExch(const_cast<int *>(&cells[me]), me);
    ptxrt_syncthreads();
    atomicAdd(&out[me], cells[199 - me]);
  }
}

PTXRT_KERNEL void reduce() {
  const int me = threadIdx.x;
  const int thirds = ptxrt_syncthreads_count(me % 3 == 0 ? 7 : 0);
  const int all = ptxrt_syncthreads_and(me + 1);
  const int all_but_one = ptxrt_syncthreads_and(me != 70);
  const int one = ptxrt_syncthreads_or(me == 99 ? -1 : 0);
  const int none = ptxrt_syncthreads_or(0);
  if (me == 50) {
    printf("%d %d %d %d %d\n", thirds, all, all_but_one, one, none);
  }
}
// CHECK: 34 1 0 1 0
