// Defines every replaceable form of operator new and operator delete, for the bitcode and for
// <ptxrt/cuda.hpp>. The includer declares `std::nothrow_t` and `std::align_val_t`, and defines
// PTXRT_REPLACEABLE as the specifiers that its compiler needs on these functions.
#pragma once

#include <ptxrt/detail/compiler.hpp>

namespace ptxrt::devicelib {

inline constexpr std::align_val_t default_alignment{16};

/// Unlike malloc, new gives a block for a size of zero.
PTXRT_DEVICE_INLINE void *nothrow_new(size_t size, std::align_val_t alignment = default_alignment) {
  return ptxrt_aligned_alloc(static_cast<size_t>(alignment), size == 0 ? 1 : size);
}

/// A device cannot throw. The bitcode traps instead, and <ptxrt/cuda.hpp> gives null as CUDA does.
PTXRT_DEVICE_INLINE void *throwing_new(size_t size,
                                       std::align_val_t alignment = default_alignment) {
  void *block = nothrow_new(size, alignment);
#ifdef PTXRT_BITCODE
  if (block == nullptr) {
    ptxrt_vprintf("operator new: the device heap has no room for %llu bytes\n", &size);
    ptxrt_trap();
  }
#endif
  return block;
}

} // namespace ptxrt::devicelib

// clang's wrapper of <new> has already defined these over malloc and free, if it was read.
#ifndef __CLANG_CUDA_WRAPPERS_NEW
PTXRT_REPLACEABLE void *operator new(size_t size) { return ptxrt::devicelib::throwing_new(size); }
PTXRT_REPLACEABLE void *operator new[](size_t size) { return operator new(size); }
PTXRT_REPLACEABLE void *operator new(size_t size, const std::nothrow_t &) noexcept {
#ifdef PTXRT_BITCODE
  return ptxrt::devicelib::nothrow_new(size);
#else
  return operator new(size); // Under -rdc, another unit may have replaced that and its delete.
#endif
}
PTXRT_REPLACEABLE void *operator new[](size_t size, const std::nothrow_t &tag) noexcept {
  return operator new(size, tag);
}

PTXRT_REPLACEABLE void operator delete(void *block) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete[](void *block) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete(void *block, size_t) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete[](void *block, size_t) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete(void *block, const std::nothrow_t &) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, const std::nothrow_t &) noexcept {
  ptxrt_free(block);
}
#endif

PTXRT_REPLACEABLE void *operator new(size_t size, std::align_val_t to) {
  return ptxrt::devicelib::throwing_new(size, to);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, std::align_val_t to) {
  return ptxrt::devicelib::throwing_new(size, to);
}
PTXRT_REPLACEABLE void *operator new(size_t size, std::align_val_t to,
                                     const std::nothrow_t &) noexcept {
  return ptxrt::devicelib::nothrow_new(size, to);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, std::align_val_t to,
                                       const std::nothrow_t &) noexcept {
  return ptxrt::devicelib::nothrow_new(size, to);
}

PTXRT_REPLACEABLE void operator delete(void *block, std::align_val_t) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, std::align_val_t) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete(void *block, size_t, std::align_val_t) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, size_t, std::align_val_t) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete(void *block, std::align_val_t,
                                       const std::nothrow_t &) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, std::align_val_t,
                                         const std::nothrow_t &) noexcept {
  ptxrt_free(block);
}
