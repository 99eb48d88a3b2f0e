// Barriers and warp collectives, with whole and partial masks. The second warp has 8 lanes.
// RUN: %every_build %s --block 40 --arg zeros:i32:1 --dump 0 | FileCheck %s --match-full-lines
// CHECK: 40
#include <assert.h>

__device__ void shuffles(unsigned all, int lane) {
  assert(__shfl_sync(all, lane * 3, 5) == 15);
  assert(__shfl_sync(all, lane, 6, 4) == lane / 4 * 4 + 2);
  assert(__shfl_up_sync(all, lane, 3, 8) == (lane % 8 < 3 ? lane : lane - 3));
  assert(__shfl_down_sync(all, lane, 3, 8) == (lane % 8 > 4 ? lane : lane + 3));
  assert(__shfl_xor_sync(all, lane + 0.5, 5) == (lane ^ 5) + 0.5);
  // A lane may read an earlier segment, and not a later one.
  assert(__shfl_xor_sync(all, lane, 4, 4) == (lane & ~4));
}

/// The even lanes and the odd ones each run these among themselves.
__device__ void halves(unsigned mask, int lane) {
  const int lanes = __popc(mask);
  const int odd = lane % 2;
  assert(__shfl_xor_sync(mask, lane, 2) == (lane ^ 2));
  assert(__ballot_sync(mask, lane < 4) == (mask & 15));
  assert(__all_sync(mask, odd) == odd && !__all_sync(mask, lane < 4));
  assert(__any_sync(mask, lane == 3) == odd);
  assert(__uni_sync(mask, odd) && !__uni_sync(mask, lane < 4));
  assert(__match_any_sync(mask, lane / 4) == (mask & 15U << lane / 4 * 4));
  int same = 0;
  assert(__match_all_sync(mask, odd, &same) == mask && same);
  assert(__match_all_sync(mask, static_cast<long long>(lane) << 32, &same) == 0 && !same);
  assert(__reduce_add_sync(mask, lane) == lanes * (lanes - 1 + odd));
  assert(__reduce_min_sync(mask, lane - 4) == odd - 4);
  assert(__reduce_max_sync(mask, 4 - lane) == 4 - odd);
  assert(__reduce_min_sync(mask, lane - 4U) == odd + 0U);
  assert(__reduce_max_sync(mask, lane - 4U) == odd - 2U);
  assert(__reduce_and_sync(mask, ~(1U << lane)) == ~mask);
  assert(__reduce_or_sync(mask, 1U << lane) == mask);
  assert(__reduce_xor_sync(mask, 1U << lane | 1U << (lane ^ 2)) == 0);
}

extern "C" __global__ void collectives(int *passed) {
  __shared__ int slots[40];
  const int self = threadIdx.x;
  const unsigned all = self < 32 ? ~0U : 0xFF;
  shuffles(all, self % 32);
  halves(all & 0x55555555U << self % 2, self % 32);

  slots[self] = self;
  __syncwarp(all);
  assert(slots[self ^ 7] == (self ^ 7));
  __syncthreads();
  assert(slots[39 - self] == 39 - self);
  assert(__syncthreads_count(self % 4 == 0) == 10);
  assert(__syncthreads_and(self < 40) && !__syncthreads_and(self != 35));
  assert(__syncthreads_or(self == 35) && !__syncthreads_or(self == 40));
  atomicAdd(passed, 1);
}
