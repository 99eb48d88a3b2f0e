// The CUDA runtime API where there is no toolkit, for .cu files and for plain C and C++. It adds to
// the C functions what needs no library. A .cu file has the device's functions from the prelude.
#pragma once

#include "cuda_runtime_api.h"
#include "vector_functions.h"

// So that a header with CUDA's keywords can be shared with the host's own files.
#if !defined(__CUDA__) && !defined(__host__)
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#endif

// NOLINTBEGIN: the API fixes these names, and C reads them too
static inline struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  struct cudaExtent made = {width, height, depth};
  return made;
}

static inline struct cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  struct cudaPos made = {x, y, z};
  return made;
}

static inline struct cudaPitchedPtr make_cudaPitchedPtr(void *address, size_t pitch, size_t width,
                                                        size_t height) {
  struct cudaPitchedPtr made = {address, pitch, width, height};
  return made;
}
// NOLINTEND

#ifdef __cplusplus
#include "cuda_kernel_overloads.h"
#include "cuda_memory_overloads.h"
#endif
