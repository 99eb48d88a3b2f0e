// What `ptxrt` includes before every .cu file. Without a CUDA toolkit it replaces the toolkit's
// headers; with one, it adds only what they lack.
#pragma once
#pragma clang system_header

#include <ptxrt/detail/prelude/push_letter_macros.h>
#include <ptxrt/ptxrt.h>

#ifndef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#include <ptxrt/detail/prelude/keywords.h>

#include <ptxrt/detail/prelude/atomics.h>
#include <ptxrt/detail/prelude/libc.h>
#include <ptxrt/detail/prelude/math.h>
#include <ptxrt/detail/prelude/runtime_api.h>
#include <ptxrt/detail/prelude/sync.h>
#include <ptxrt/detail/prelude/vectors.h>
#include <ptxrt/detail/prelude/warp.h>
#else
#include <assert.h>
#include <ptxrt/detail/prelude/nothrow.h>
#endif

// As under nvcc, host code may call these too. It is never run, so nothing defines them.
template <class A, class B> __host__ auto min(A a, B b) -> decltype(+(a + b));
template <class A, class B> __host__ auto max(A a, B b) -> decltype(+(a + b));

// clang takes a managed variable for the host's. With no host code, it is simply the device's.
#undef __managed__
#define __managed__ __device__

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
