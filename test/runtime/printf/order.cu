// Calls keep their order across a barrier and across launches.
// SEEDS: 1 --check, 2, 3
// RUN: %run %kernel --kernel count_down --kernel last --kernel count_down --block 96 > %t
// RUN: %expect-lines exact %t "[*range(95, -1, -1), 'between', *range(95, -1, -1)]"
PTXRT_KERNEL void count_down() {
  for (int thread = 95; thread >= 0; --thread) {
    if (threadIdx.x == thread) {
      printf("%d\n", thread);
    }
    __syncthreads();
  }
}

PTXRT_KERNEL void last() {
  if (threadIdx.x == 40) {
    printf("between\n");
  }
}
