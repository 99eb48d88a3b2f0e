// Lanes that reach the same instruction together are in each other's active mask.
// RUN: %run %kernel --block 32 --arg zeros:u32:5 --dump 0 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0 -g} --block 32 --arg zeros:u32:5 --dump 0 | FileCheck %s --match-full-lines
__device__ __attribute__((noinline)) void record_mask(unsigned *most) {
  atomicMax(most, __popc(__activemask()));
}

extern "C" __global__ void masks(unsigned *lanes) {
  record_mask(&lanes[0]);
  // CHECK: 32

  // The two sides of a branch stay apart, though they call the same function.
  if (threadIdx.x < 5) {
    record_mask(&lanes[1]);
    __threadfence_block();
  } else {
    __threadfence();
    record_mask(&lanes[2]);
  }
  // CHECK-NEXT: 5
  // CHECK-NEXT: 27

  // They meet again after loops of different lengths.
  for (volatile unsigned round = 0; round < threadIdx.x * 5; round = round + 1) {
  }
  record_mask(&lanes[3]);
  // CHECK-NEXT: 32

  if (threadIdx.x % 4 == 0) {
    record_mask(&lanes[4]);
  }
  // CHECK-NEXT: 8
}
