// While filtered blocks hang, the last block still starts soon. Block 0's loop counter is the
// clock: a time slice is about 2,000 rounds, and starting one block a slice would take dozens.
// RUN: %exits 1 %run %kernel --grid 32 --block 256 --only-block 31 --only-thread 0 \
// RUN:   --arg zeros:u32:1 2> /dev/null | FileCheck %s --match-full-lines
// CHECK: soon
extern "C" __global__ void hang(unsigned *progress) {
  if (blockIdx.x == gridDim.x - 1) {
    if (threadIdx.x == 0) {
      printf("%s\n", *progress < 30000 ? "soon" : "late");
      ptxrt_trap();
    }
    return;
  }
#pragma unroll 1
  for (unsigned round = 0;; ++round) {
    if (blockIdx.x == 0 && threadIdx.x == 0) {
      *progress = round;
    }
    printf("%u\n", round);
    printf("%u\n", round);
  }
}
