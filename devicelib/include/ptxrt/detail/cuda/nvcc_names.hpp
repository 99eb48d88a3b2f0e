// The system calls as nvcc declares them.
#pragma once

#include <new>
#include <ptxrt/ptxrt.h>

// Under -rdc, nvcc drops the plain `weak`, and two units would clash.
#define PTXRT_SYSTEM_CALL __attribute__((nv_weak)) __host__ __device__

#pragma nv_diagnostic push
#pragma nv_diag_suppress 338 // A second function named vprintf has C linkage.

namespace ptxrt::devicelib {

// printf is lowered to a call of this name, which at file scope is the host's. With optimisation
// glibc defines its own inline, and then nvcc takes ours only if it is declared first.
extern "C" __device__ int vprintf(const char *format, const void *packed);
__attribute__((nv_weak)) __device__ int vprintf(const char *format, const void *packed) {
  return ptxrt_vprintf(format, packed);
}

} // namespace ptxrt::devicelib

#pragma nv_diagnostic pop

extern "C" {

PTXRT_SYSTEM_CALL void __assert_fail(const char *expr, const char *file, unsigned line,
                                     const char *function) noexcept {
  ptxrt_assert_fail(expr, file, line, function);
}

PTXRT_SYSTEM_CALL void *malloc(size_t size) noexcept { return ptxrt_malloc(size); }
PTXRT_SYSTEM_CALL void free(void *block) noexcept { ptxrt_free(block); }
}

__attribute__((nv_weak)) __device__ void *__nv_aligned_device_malloc_impl(size_t size,
                                                                          size_t alignment) {
  return ptxrt_aligned_alloc(alignment, size);
}

// nvcc's own operators would reach past the definitions above, to NVIDIA's heap. Like them, these
// give null when the heap is full.

PTXRT_SYSTEM_CALL void *operator new(size_t size) { return malloc(size == 0 ? 1 : size); }
PTXRT_SYSTEM_CALL void *operator new[](size_t size) { return operator new(size); }
PTXRT_SYSTEM_CALL void *operator new(size_t size, std::align_val_t alignment) {
  return ptxrt_aligned_alloc(static_cast<size_t>(alignment), size == 0 ? 1 : size);
}
PTXRT_SYSTEM_CALL void *operator new[](size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}

#pragma nv_diagnostic push
#pragma nv_diag_suppress 20040 // nvcc knows these forms as the host's alone.
PTXRT_SYSTEM_CALL void *operator new(size_t size, const std::nothrow_t &) noexcept {
  return operator new(size);
}
PTXRT_SYSTEM_CALL void *operator new[](size_t size, const std::nothrow_t &) noexcept {
  return operator new(size);
}
PTXRT_SYSTEM_CALL void *operator new(size_t size, std::align_val_t alignment,
                                     const std::nothrow_t &) noexcept {
  return operator new(size, alignment);
}
PTXRT_SYSTEM_CALL void *operator new[](size_t size, std::align_val_t alignment,
                                       const std::nothrow_t &) noexcept {
  return operator new(size, alignment);
}
#pragma nv_diagnostic pop

PTXRT_SYSTEM_CALL void operator delete(void *block) noexcept { free(block); }
PTXRT_SYSTEM_CALL void operator delete(void *block, size_t) noexcept { free(block); }
PTXRT_SYSTEM_CALL void operator delete(void *block, std::align_val_t) noexcept { free(block); }
PTXRT_SYSTEM_CALL void operator delete(void *block, size_t, std::align_val_t) noexcept {
  free(block);
}

PTXRT_SYSTEM_CALL void operator delete[](void *block) noexcept { free(block); }
PTXRT_SYSTEM_CALL void operator delete[](void *block, size_t) noexcept { free(block); }
PTXRT_SYSTEM_CALL void operator delete[](void *block, std::align_val_t) noexcept { free(block); }
PTXRT_SYSTEM_CALL void operator delete[](void *block, size_t, std::align_val_t) noexcept {
  free(block);
}

#undef PTXRT_SYSTEM_CALL
