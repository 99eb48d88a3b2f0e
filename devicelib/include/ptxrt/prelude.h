// What `ptxrt` includes before every .cu file. Without a CUDA toolkit it replaces the toolkit's
// headers; with one, it adds only what they lack.
#pragma once
#pragma clang system_header

#include <ptxrt/detail/prelude/push_letter_macros.h>
#include <ptxrt/ptxrt.h>

#ifndef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#include <ptxrt/detail/prelude/keywords.h>

#include <ptxrt/detail/prelude/atomics.h>
#include <ptxrt/detail/prelude/indices.h>
#include <ptxrt/detail/prelude/libc.h>
#include <ptxrt/detail/prelude/libm.h>
#include <ptxrt/detail/prelude/math.h>
#include <ptxrt/detail/prelude/memory.h>
#include <ptxrt/detail/prelude/sync.h>
#include <ptxrt/detail/prelude/warp.h>
#include <ptxrt/detail/shims/no_toolkit/cuda_runtime.h>

#ifdef PTXRT_WHOLE_PROGRAM
// nvcc includes these before every file, and programs rely on it. Kernels alone are spared the
// time.
#include <limits.h>
#include <math.h>
#include <new>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#else
// Unless it is told of a toolkit, clang looks for this at <<<>>>. The host's code is never run.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0,
                                         cudaStream_t stream = nullptr);
#endif
#else
#include <assert.h>
#include <ptxrt/detail/prelude/libc_overloads.h>
#include <ptxrt/detail/prelude/nothrow.h>
#endif

#include <ptxrt/detail/prelude/long_double.h>

// As under nvcc, host code may call min and max. A toolkit has the device's.
#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#define PTXRT_MIN_MAX __host__
#else
#define PTXRT_MIN_MAX __host__ PTXRT_INTRINSIC
#endif
// Operands convert to their common type, and a NaN gives way to a number, as in CUDA's overloads.
// The unary plus leaves out classes that merely add, such as ptxrt::dim3.
template <class A, class B> PTXRT_MIN_MAX auto min(A a, B b) -> decltype(+(a + b)) {
  return __builtin_elementwise_min(static_cast<decltype(a + b)>(a),
                                   static_cast<decltype(a + b)>(b));
}
template <class A, class B> PTXRT_MIN_MAX auto max(A a, B b) -> decltype(+(a + b)) {
  return __builtin_elementwise_max(static_cast<decltype(a + b)>(a),
                                   static_cast<decltype(a + b)>(b));
}
#undef PTXRT_MIN_MAX

// clang takes a managed variable for the host's, so it becomes the device's. In a whole program,
// ptxrt finds its shadow on the host by the section, and leads the host's uses to managed memory.
#undef __managed__
#if !defined(PTXRT_WHOLE_PROGRAM) || defined(__CUDA_ARCH__)
#define __managed__ __device__
#elif defined(__CLANG_RDC__)
#define __managed__                                                                                \
  _Pragma("GCC error \"with clang, __managed__ does not work with -rdc; use cudaMallocManaged\"")  \
      __device__
#else
#define __managed__ __device__ __attribute__((section(".ptxrt.managed"), used))
#endif

extern "C" {
__device__ void *calloc(size_t count, size_t size);
__device__ void *realloc(void *block, size_t size);
__device__ void *aligned_alloc(size_t alignment, size_t size);
}

// The toolkit has included <cstdlib> already, which saw only the host's.
namespace std {
using ::aligned_alloc;
using ::calloc;
using ::realloc;
} // namespace std

PTXRT_POP_LETTER_MACROS
