// Defines the device functions that a compiler would otherwise take from NVIDIA. Only the device
// pass reads this file, so the host keeps its C library. These are definitions and not macros, so
// they also serve the code that comes before them.
#pragma once

#include <new>
#include <ptxrt/detail/heap/calloc.hpp>
#include <ptxrt/detail/heap/malloc.hpp>
#include <ptxrt/detail/printf/assert.hpp>
#include <ptxrt/detail/printf/printf.hpp>

#ifdef __NVCC__

// Under -rdc, nvcc drops the plain `weak`, and two translation units would clash.
#define PTXRT_REPLACEABLE __attribute__((nv_weak)) __host__ __device__

#pragma nv_diagnostic push
#pragma nv_diag_suppress 338   // A second function named vprintf has C linkage.
#pragma nv_diag_suppress 20040 // nvcc declares the nothrow operators for the host alone.

namespace ptxrt::devicelib {

// printf is lowered to a call of this name, which at file scope is the host's. With optimisation
// glibc defines its own inline, and then nvcc takes ours only if it is declared first.
extern "C" __device__ int vprintf(const char *format, const void *packed);
__attribute__((nv_weak)) __device__ int vprintf(const char *format, const void *packed) {
  return ptxrt_vprintf(format, packed);
}

} // namespace ptxrt::devicelib

extern "C" {
PTXRT_REPLACEABLE void __assert_fail(const char *expr, const char *file, unsigned line,
                                     const char *function) noexcept {
  ptxrt_assert_fail(expr, file, line, function);
}
PTXRT_REPLACEABLE void *malloc(size_t size) noexcept { return ptxrt_malloc(size); }
PTXRT_REPLACEABLE void free(void *block) noexcept { ptxrt_free(block); }
}

__attribute__((nv_weak)) __device__ void *__nv_aligned_device_malloc_impl(size_t size,
                                                                          size_t alignment) {
  return ptxrt_aligned_alloc(alignment, size);
}

// nvcc's own operators would bypass the definitions above, and use NVIDIA's heap.
#include <ptxrt/detail/heap/new_delete.hpp>
#pragma nv_diagnostic pop

#else

#include <ptxrt/detail/prelude/nothrow.h>

#ifdef __CLANG_RDC__
// Keep all of them, or code without this header could link to our malloc and NVIDIA's free.
#define PTXRT_SYSTEM_CALL PTXRT_INLINE_API __attribute__((used))
#else
#define PTXRT_SYSTEM_CALL PTXRT_INLINE_API
#endif

// Nothing refers to vprintf until printf is lowered, so it must always be kept.
PTXRT_INLINE_API __attribute__((used)) int vprintf(const char *format, const char *packed) {
  return ptxrt_vprintf(format, packed);
}
PTXRT_SYSTEM_CALL void __assertfail(const char *expr, const char *file, unsigned line,
                                    const char *function, size_t /*character_size*/) {
  ptxrt_assert_fail(expr, file, line, function);
}
PTXRT_SYSTEM_CALL void *malloc(size_t size) { return ptxrt_malloc(size); }
PTXRT_SYSTEM_CALL void free(void *block) { ptxrt_free(block); }
#undef PTXRT_SYSTEM_CALL

#define PTXRT_REPLACEABLE PTXRT_DEVICE_INLINE
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"
#include <ptxrt/detail/heap/new_delete.hpp>
#pragma clang diagnostic pop

#endif
#undef PTXRT_REPLACEABLE
