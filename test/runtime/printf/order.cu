// Calls keep their order across a barrier and across launches.
// SEEDS: 1 --check, 2, 3
// RUN: %run %kernel --kernel turns --kernel last --kernel turns --block 96 > %t
// RUN: %expect-lines exact %t "[*range(95, -1, -1), 'between', *range(95, -1, -1)]"
PTXRT_KERNEL void turns() {
  for (int turn = 95; turn >= 0; --turn) {
    if (threadIdx.x == turn) {
      printf("%d\n", turn);
    }
    __syncthreads();
  }
}

PTXRT_KERNEL void last() {
  if (threadIdx.x == 40) {
    printf("between\n");
  }
}
