// However two frees of one block interleave, one of them fails. Each seed is another schedule.
// RUN: %ptxrt compile %kernel -o %t.ptx
// RUN: for size in 32768 100000; do for seed in $(seq 12); do \
// RUN:   %exits 1 %run %t.ptx --seed $seed --grid 2 --arg u64:$size 2>&1 \
// RUN:   | grep 'which is not a live heap block' || exit; done; done
__device__ void *volatile block;
__device__ unsigned arrivals;

/// A slab of 32 KiB blocks has two, so the first of the frees retires it.
PTXRT_KERNEL void race(size_t size) {
  if (blockIdx.x == 0) {
    void *volatile neighbour = malloc(size);
    block = malloc(size);
    free(neighbour);
  }
  __threadfence();
  for (atomicAdd(&arrivals, 1); atomicAdd(&arrivals, 0) < 2;) {
  }
  __threadfence();
  free(block);
}
