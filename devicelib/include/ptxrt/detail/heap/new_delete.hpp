// Defines the replaceable forms of operator new and operator delete, for the bitcode and for
// <ptxrt/cuda.hpp>. The includer declares `std::nothrow_t` and `std::align_val_t`, and defines
// PTXRT_REPLACEABLE as the specifiers that its compiler needs on these functions.
#pragma once

#include <ptxrt/detail/compiler.hpp>

namespace ptxrt::devicelib {

/// Unlike malloc, new gives a block for a size of zero.
PTXRT_DEVICE_INLINE void *nothrow_new(size_t size, std::align_val_t alignment) {
  return ptxrt_aligned_alloc(static_cast<size_t>(alignment), size == 0 ? 1 : size);
}

#ifdef PTXRT_BITCODE
PTXRT_DEVICE_INLINE void *nothrow_new(size_t size) {
  return nothrow_new(size, std::align_val_t{16});
}
#define PTXRT_NOTHROW_NEW ptxrt::devicelib::nothrow_new
#define PTXRT_FREE ptxrt_free
#else
// Under -rdc, another unit may replace malloc, free or the two basic forms of new.
PTXRT_DEVICE_INLINE void *nothrow_new(size_t size) { return malloc(size == 0 ? 1 : size); }
#define PTXRT_NOTHROW_NEW operator new
#define PTXRT_FREE free
#endif

/// A device cannot throw. The bitcode traps instead, and <ptxrt/cuda.hpp> gives null as CUDA does.
template <class... Alignment>
PTXRT_DEVICE_INLINE void *throwing_new(size_t size, Alignment... alignment) {
  void *block = nothrow_new(size, alignment...);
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
  return PTXRT_NOTHROW_NEW(size);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, const std::nothrow_t &) noexcept {
  return PTXRT_NOTHROW_NEW(size);
}

PTXRT_REPLACEABLE void operator delete(void *block) noexcept { PTXRT_FREE(block); }
PTXRT_REPLACEABLE void operator delete[](void *block) noexcept { PTXRT_FREE(block); }
PTXRT_REPLACEABLE void operator delete(void *block, size_t) noexcept { PTXRT_FREE(block); }
PTXRT_REPLACEABLE void operator delete[](void *block, size_t) noexcept { PTXRT_FREE(block); }
#endif

PTXRT_REPLACEABLE void *operator new(size_t size, std::align_val_t to) {
  return ptxrt::devicelib::throwing_new(size, to);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, std::align_val_t to) {
  return operator new(size, to);
}
PTXRT_REPLACEABLE void *operator new(size_t size, std::align_val_t to,
                                     const std::nothrow_t &) noexcept {
  return PTXRT_NOTHROW_NEW(size, to);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, std::align_val_t to,
                                       const std::nothrow_t &) noexcept {
  return PTXRT_NOTHROW_NEW(size, to);
}

PTXRT_REPLACEABLE void operator delete(void *block, std::align_val_t) noexcept {
  PTXRT_FREE(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, std::align_val_t) noexcept {
  PTXRT_FREE(block);
}
PTXRT_REPLACEABLE void operator delete(void *block, size_t, std::align_val_t) noexcept {
  PTXRT_FREE(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, size_t, std::align_val_t) noexcept {
  PTXRT_FREE(block);
}

// Only a constructor that throws reaches these. With nvcc they are left for the user to define.
#ifndef __NVCC__
#ifndef __CLANG_CUDA_WRAPPERS_NEW
PTXRT_REPLACEABLE void operator delete(void *block, const std::nothrow_t &) noexcept {
  PTXRT_FREE(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, const std::nothrow_t &) noexcept {
  PTXRT_FREE(block);
}
#endif
PTXRT_REPLACEABLE void operator delete(void *block, std::align_val_t,
                                       const std::nothrow_t &) noexcept {
  PTXRT_FREE(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, std::align_val_t,
                                         const std::nothrow_t &) noexcept {
  PTXRT_FREE(block);
}
#endif

#undef PTXRT_NOTHROW_NEW
#undef PTXRT_FREE
