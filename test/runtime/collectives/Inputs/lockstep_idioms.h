// Warp-synchronous code as it was written before `__syncwarp`. check_lockstep.py has a model of
// each idiom, in the order of the switch below. Blocks have 128 threads.
#pragma once

constexpr int block_size = 128;

#define IDIOM static __device__ __forceinline__ int
#define OUT_OF_LINE static __device__ __attribute__((noinline))

/// What an idiom works with. Each array has two cells for every thread of the block.
struct thread_view {
  int t;
  int lane;
  int value;
  int *shared;
  int *global;
};

template <class T> static __device__ __forceinline__ volatile T *as_volatile(T *cells) {
  return cells;
}

/// Fills the lower half of `cells` with the block's values, and the upper half with zeros.
static __device__ __forceinline__ volatile int *filled(thread_view me, int *cells) {
  cells[me.t] = me.value;
  cells[me.t + block_size] = 0;
  __syncthreads();
  return cells;
}

IDIOM sum_in_loop(thread_view me, int *cells) {
  volatile int *s = filled(me, cells);
  if (me.t < 32) {
#pragma unroll 1
    for (int d = 32; d > 0; d /= 2) {
      s[me.t] += s[me.t + d];
    }
  }
  return me.t < 32 ? s[me.t] : 0;
}

IDIOM sum_unrolled(thread_view me) {
  volatile int *s = filled(me, me.shared);
  int sum = me.value;
  if (me.t < 32) {
    s[me.t] = sum = sum + s[me.t + 32];
    s[me.t] = sum = sum + s[me.t + 16];
    s[me.t] = sum = sum + s[me.t + 8];
    s[me.t] = sum = sum + s[me.t + 4];
    s[me.t] = sum = sum + s[me.t + 2];
    s[me.t] = sum = sum + s[me.t + 1];
  }
  return me.t == 0 ? sum : 0;
}

template <int Distance> static __device__ void fold_from(volatile int *s, int t) {
  s[t] += s[t + Distance];
  if constexpr (Distance > 1) {
    fold_from<Distance / 2>(s, t);
  }
}

IDIOM sum_of_block(thread_view me) {
  filled(me, me.shared);
  if (me.t < 64) {
    me.shared[me.t] += me.shared[me.t + 64];
  }
  __syncthreads();
  if (me.t < 32) {
    fold_from<32>(me.shared, me.t);
  }
  return me.t == 0 ? me.shared[0] : 0;
}

OUT_OF_LINE void add_from(volatile int *cell, int distance) { *cell += cell[distance]; }

IDIOM sum_through_calls(thread_view me, int *cells) {
  volatile int *s = filled(me, cells);
  for (int d = 16; d > 0; d /= 2) {
    if (me.lane < d) {
      add_from(s + me.t, d);
    }
  }
  return s[me.t - me.lane];
}

template <class T> IDIOM sum_guarded(thread_view me) {
  volatile T *s = reinterpret_cast<T *>(me.shared);
  s[me.t] = me.value;
  for (int d = 16; d > 0; d /= 2) {
    if (me.lane < d) {
      s[me.t] += s[me.t + d];
    }
  }
  return s[me.t - me.lane];
}

IDIOM scan_in_loop(thread_view me, volatile int *s) {
  s[me.t] = me.value;
#pragma unroll 1
  for (int d = 1; d < 32; d *= 2) {
    if (me.lane >= d) {
      s[me.t] += s[me.t - d];
    }
  }
  return me.lane == 0 ? 0 : s[me.t - 1];
}

OUT_OF_LINE int scan_unrolled(volatile int *cell, int lane) {
#pragma unroll
  for (int d = 1; d < 32; d *= 2) {
    if (lane >= d) {
      *cell = cell[-d] + *cell;
    }
  }
  return *cell;
}

IDIOM scan_padded(thread_view me) {
  volatile int *cell = me.shared + 2 * me.t - me.lane + 32;
  cell[-32] = 0;
  *cell = me.value;
  for (int d = 1; d < 32; d *= 2) {
    *cell += cell[-d];
  }
  return *cell;
}

IDIOM scan_after_exits(thread_view me, int *result) {
  if (me.lane >= 20) {
    *result = 0;
    asm volatile("exit;");
  }
  return scan_in_loop(me, me.shared);
}

/// Only the steps between the first store and the last load are volatile.
IDIOM scan_between_plain_accesses(thread_view me) {
  me.shared[me.t] = me.value;
  scan_unrolled(me.shared + me.t, me.lane);
  return me.shared[me.t | 31];
}

IDIOM broadcast(thread_view me, volatile int *s) {
  if (me.lane == 19) {
    s[me.t / 32] = me.value;
  }
  return s[me.t / 32];
}

IDIOM broadcast_in_turn(thread_view me) {
  volatile int *cell = me.shared + me.t / 32;
  int sum = 0;
#pragma unroll 1
  for (int leader = 31; leader >= 0; --leader) {
    if (me.lane == leader) {
      *cell = me.value;
    }
    sum += *cell * leader;
  }
  return sum;
}

IDIOM exchange_after_branches(thread_view me) {
  volatile int *s = me.shared;
  if (me.lane % 3 == 0) {
    s[me.t] = me.value;
    s[me.t] += 1000;
  } else {
    s[me.t] = -me.value;
  }
  return s[me.t ^ 31];
}

IDIOM exchange_after_uneven_loop(thread_view me) {
  volatile int *s = me.shared;
  unsigned state = me.value;
#pragma unroll 1
  for (int round = 0; round < me.lane % 4 * 3000; ++round) {
    state = state * 5 + 1;
  }
  s[me.t] = state % 1000;
  return s[me.t ^ 3];
}

IDIOM count_with_atomics(thread_view me) {
  int *count = me.shared + me.t / 32;
  if (me.lane == 31) {
    *as_volatile(count) = 0;
  }
  atomicAdd(count, me.value);
  return *as_volatile(count);
}

/// Of the lanes that store to a bin together one wins, and the others try again.
IDIOM count_with_tags(thread_view me) {
  volatile int *bins = me.shared + me.t - me.lane;
  bins[me.lane] = 0;
  int tagged = 0;
  do {
    tagged = me.lane << 16 | ((bins[me.value % 8] & 0xFFFF) + 1);
    bins[me.value % 8] = tagged;
  } while (bins[me.value % 8] != tagged);
  return bins[me.lane] & 0xFFFF;
}

IDIOM bitonic_sort(thread_view me) {
  volatile int *s = me.shared;
  s[me.t] = me.value;
  for (int run = 2; run <= 32; run *= 2) {
    for (int d = run / 2; d > 0; d /= 2) {
      if ((me.lane & d) == 0) {
        const int low = s[me.t];
        const int high = s[me.t + d];
        if ((low > high) == ((me.lane & run) == 0)) {
          s[me.t] = high;
          s[me.t + d] = low;
        }
      }
    }
  }
  return s[me.t];
}

// The last two count on no lockstep, but on each lane making progress while others spin.

IDIOM pass_down_the_lanes(thread_view me) {
  volatile int *s = filled(me, me.shared) + block_size;
  int sum = 1;
  if (me.lane != 31) {
    while ((sum = s[me.t + 1]) == 0) {
    }
  }
  s[me.t] = sum + me.value;
  return sum;
}

IDIOM add_under_lock(thread_view me) {
  int *lock = me.shared + block_size + me.t / 32;
  volatile int *sum = filled(me, me.shared) + block_size + 32 + me.t / 32;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence_block();
  *sum += me.value;
  __threadfence_block();
  atomicExch(lock, 0);
  __syncthreads();
  return *sum;
}

/// Row y of the grid runs idiom `first` + y. `scratch` has two cells for every thread.
// NOLINTNEXTLINE(misc-definitions-in-headers): each test includes it once
extern "C" __global__ void idioms(int *results, int *scratch, int first) {
  __shared__ __attribute__((aligned(8))) int shared[2 * block_size];
  const int t = threadIdx.x;
  const int block = blockIdx.y * gridDim.x + blockIdx.x;
  const int index = blockIdx.x * block_size + t;
  const thread_view me = {t, t % 32, index * 37 % 101, shared, scratch + 2 * block * block_size};
  int &result = results[block * block_size + t];
  // clang-format off
  switch (first + blockIdx.y) {
  case 0: result = sum_in_loop(me, me.shared); break;
  case 1: result = sum_in_loop(me, me.global); break;
  case 2: result = sum_unrolled(me); break;
  case 3: result = sum_of_block(me); break;
  case 4: result = sum_through_calls(me, me.shared); break;
  case 5: result = sum_through_calls(me, me.global); break;
  case 6: result = sum_guarded<short>(me); break;
  case 7: result = sum_guarded<double>(me); break;
  case 8: result = scan_in_loop(me, me.shared); break;
  case 9: result = scan_in_loop(me, me.global); break;
  case 10: result = scan_unrolled(filled(me, me.shared) + t, me.lane); break;
  case 11: result = scan_padded(me); break;
  case 12: result = scan_after_exits(me, &result); break;
  case 13: result = scan_between_plain_accesses(me); break;
  case 14: result = broadcast(me, me.shared); break;
  case 15: result = broadcast(me, me.global); break;
  case 16: result = broadcast_in_turn(me); break;
  case 17: result = exchange_after_branches(me); break;
  case 18: result = exchange_after_uneven_loop(me); break;
  case 19: result = count_with_atomics(me); break;
  case 20: result = count_with_tags(me); break;
  case 21: result = bitonic_sort(me); break;
  case 22: result = pass_down_the_lanes(me); break;
  case 23: result = add_under_lock(me); break;
  default: break;
  }
  // clang-format on
}
