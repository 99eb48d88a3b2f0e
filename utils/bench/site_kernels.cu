// The kernels of site_costs.py. They are plain CUDA, so that clang and nvcc both take them.
#include <assert.h>
#include <stdio.h>

#define KERNEL extern "C" __global__ void

struct numbers {
  __device__ static void report(float x) {
    printf("block %d thread %d x=%f\n", blockIdx.x, threadIdx.x, x);
  }
};
struct string {
  __device__ static void report(float x) {
    printf("thread %d is %s\n", threadIdx.x, x > 2 ? "converged" : "running");
  }
};
struct constant {
  __device__ static void report(float /*x*/) { printf("reached the end of the loop\n"); }
};
struct assertion {
  __device__ static void report(float x) { assert(x < 0); }
};

/// More calls than a function may have inline.
template <class Call> struct many {
  __device__ __forceinline__ static void report(float x) {
#pragma unroll
    for (int call = 0; call < 17; ++call) {
      if (__sinf(x * (call + 1)) > 0) {
        Call::report(x - call);
      }
    }
  }
};

/// A thread calls if its lane is below `lanes`.
template <class Call> __device__ void once(unsigned lanes) {
  if (threadIdx.x % 32 < lanes) {
    Call::report(static_cast<float>(threadIdx.x % 4));
  }
}

/// It holds `Count` floats across the call.
template <class Call, int Count> __device__ void iterate(float *values, unsigned steps) {
  float x[Count];
  float *const mine = values + (blockIdx.x * blockDim.x + threadIdx.x) * Count;
#pragma unroll
  for (int at = 0; at < Count; ++at) {
    x[at] = mine[at];
  }
  for (unsigned step = 0; step < steps; ++step) {
#pragma unroll
    for (int at = 0; at < Count; ++at) {
      x[at] = 3.9F * x[at] * (1 - x[(at + 1) % Count]);
    }
    if (x[0] > 1) {
      Call::report(x[0]);
    }
  }
#pragma unroll
  for (int at = 0; at < Count; ++at) {
    mine[at] = x[at];
  }
}

#define KERNELS_FOR(call)                                                                          \
  KERNEL once_##call(unsigned lanes) { once<call>(lanes); }                                        \
  KERNEL live_1_##call(float *values, unsigned steps) { iterate<call, 1>(values, steps); }         \
  KERNEL live_12_##call(float *values, unsigned steps) { iterate<call, 12>(values, steps); }       \
  KERNEL live_40_##call(float *values, unsigned steps) { iterate<call, 40>(values, steps); }       \
  KERNEL many_1_##call(float *values, unsigned steps) { iterate<many<call>, 1>(values, steps); }   \
  KERNEL many_12_##call(float *values, unsigned steps) { iterate<many<call>, 12>(values, steps); } \
  KERNEL many_40_##call(float *values, unsigned steps) { iterate<many<call>, 40>(values, steps); }

KERNELS_FOR(numbers)
KERNELS_FOR(string)
KERNELS_FOR(constant)
KERNELS_FOR(assertion)
