// A shuffle from an inactive lane gives zero. PTX leaves it undefined, but reductions over
// part of a warp count on it. Each lane offers 1, and each line sums what eight lanes got.
// RUN: %run %kernel --block 232 > %t.optimised
// RUN: %run %kernel{-O0} --block 232 > %t.unoptimised
// RUN: cat %t.optimised %t.unoptimised
// RUN: FileCheck %s --match-full-lines < %t.optimised
// RUN: FileCheck %s --match-full-lines < %t.unoptimised

__shared__ int sums[8];
__shared__ float total;

static __device__ int offer() {
  int one = 1;
  asm volatile("" : "+r"(one));
  return one;
}

/// Each warp of the block tries one case, with eight of its lanes.
PTXRT_KERNEL void shuffles() {
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  if (lane == 0) {
    sums[warp] = 0;
  }
  __syncthreads();
  const int one = offer();
  int got = 0;
  if (warp < 4 && lane >= 8) {
    return;
  }
  if (warp == 0 || (warp == 4 && lane < 8)) {
    got = __shfl_down_sync(0xFF, one, 8);
  } else if (warp == 1) {
    got = __shfl_xor_sync(~0U, one, 16);
  } else if (warp == 2) {
    got = static_cast<int>(__shfl_sync(0xFF, one * 0x1'0000'0001LL, 31) >> 32);
  } else if (warp == 3) {
    auto sum = static_cast<float>(one);
    for (int distance = 16; distance > 0; distance /= 2) {
      sum += __shfl_down_sync(0xFF, sum, distance);
    }
    if (lane == 0) {
      total = sum;
    }
  } else if (warp == 5 && lane >= 24) {
    got = __shfl_up_sync(0xFF000000, one, 8);
  } else if (warp == 6 && lane < 8) {
    got = __shfl_down_sync(0xFF, one, 5);
  } else if (warp == 7) {
    got = __shfl_down_sync(~0U, one, 8);
  }
  atomicAdd(&sums[warp], got);
  __syncthreads();
  if (threadIdx.x == 0) {
    printf("exited, outside the mask: %d\n", sums[0]);
    printf("exited, in the mask: %d\n", sums[1]);
    printf("exited, 64 bits: %d\n", sums[2]);
    printf("sum of eight lanes: %g\n", total);
    printf("in another branch, down: %d\n", sums[4]);
    printf("in another branch, up: %d\n", sums[5]);
    printf("three of eight take part: %d\n", sums[6]);
    printf("beyond a partial warp: %d\n", sums[7]);
  }
}
// CHECK:      exited, outside the mask: 0
// CHECK-NEXT: exited, in the mask: 0
// CHECK-NEXT: exited, 64 bits: 0
// CHECK-NEXT: sum of eight lanes: 8
// CHECK-NEXT: in another branch, down: 0
// CHECK-NEXT: in another branch, up: 0
// CHECK-NEXT: three of eight take part: 3
// CHECK-NEXT: beyond a partial warp: 0
