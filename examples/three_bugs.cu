// Three kernels of a million threads, each with a bug that docs/guides/debug-with-printf.md tracks
// down. Add `-- -DFIXED` for the right results.
#include <cassert>
#include <cstdio>

#ifdef FIXED
constexpr bool is_fixed = true;
using nanoseconds = unsigned long long;
#else
constexpr bool is_fixed = false;
using nanoseconds = unsigned;
#endif

__device__ unsigned global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Finds the second in which each sample was taken.
extern "C" __global__ void stamp(unsigned *seconds, unsigned period) {
  const unsigned i = global_index();
  const nanoseconds time = nanoseconds{i} * period;
  seconds[i] = time / 1'000'000'000;
  printf("second %u\n", seconds[i]);
}

/// Counts keys from 0 to `largest` in 15 bins.
extern "C" __global__ void histogram(unsigned *bins, unsigned largest) {
  const unsigned key = global_index() * 1001 % (largest + 1);
  printf("key %u", key);
  const unsigned bin = key * 15 / (is_fixed ? largest + 1 : largest);
  printf(" goes to bin %u\n", bin);
  assert(bin < 15);
  atomicAdd(&bins[bin], 1);
}

/// Each thread clears two of `size` bytes, or what is left of them.
extern "C" __global__ void clear(char *bytes, unsigned size) {
  const unsigned first = global_index() * 2;
  for (unsigned left = min(size - first, 2U); left != 0; left -= is_fixed ? min(left, 2U) : 2) {
    printf("%d byte(s) left\n", left);
    bytes[first] = 0;
    bytes[min(first + 1, size - 1)] = 0;
  }
}
