// However much has passed through the heap, small blocks stay at its low end, and leave the rest
// to a large one.
// RUN: %run %kernel --block 32 --heap 16M | FileCheck %s --match-full-lines
// CHECK: 14 MiB still fit: 1
__device__ void *blocks[32][16];

PTXRT_KERNEL void pass_through() {
  for (int round = 0; round < 4; ++round) {
    for (void *&block : blocks[threadIdx.x]) {
      block = malloc(4096);
    }
    for (void *block : blocks[threadIdx.x]) {
      free(block);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    blocks[0][0] = malloc(4096);
    printf("14 MiB still fit: %d\n", malloc(14 << 20) != nullptr);
  }
}
