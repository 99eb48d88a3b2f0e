// Without a toolkit, ptxrt's prelude supplies CUDA's basic functions.
// RUN: %run %kernel --block 32 | FileCheck %s --match-full-lines
// A CUDA_HOME without a toolkit is like a machine without one.
// RUN: env CUDA_HOME=%t.none %run %s --block 32 | FileCheck %s --match-full-lines
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#ifdef __CUDA_RUNTIME_H__
#error the toolkit was used
#endif

__device__ uint32_t arrivals;

__global__ void use_prelude() {
  atomicAdd(&arrivals, 1U);
  const int last = __shfl_sync(~0U, static_cast<int>(threadIdx.x), 31);
  __syncthreads();
  if (threadIdx.x == 0) {
    void *block = malloc(16);
    assert(block != nullptr);
    printf("%u threads, up to %d\n", arrivals, last);
    free(block);
  }
}
// CHECK: 32 threads, up to 31
