// The system calls as clang declares them. Its `assert`, `new` and `delete` are made of these.
#pragma once

#include <ptxrt/detail/prelude/nothrow.h>
#include <ptxrt/detail/runtime/linkage.hpp>

#ifdef __CLANG_RDC__
// All are kept, or a unit without this header could link to our malloc and NVIDIA's free.
#define PTXRT_SYSTEM_CALL PTXRT_INLINE_API __attribute__((used))
#else
#define PTXRT_SYSTEM_CALL PTXRT_INLINE_API
#endif

// Nothing names this one until printf is lowered.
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

// clang makes no forms for a type that is aligned past 16 bytes. Like its others, these give null.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"
PTXRT_DEVICE_INLINE void *operator new(size_t size, std::align_val_t to,
                                       const std::nothrow_t &) noexcept {
  return ptxrt_aligned_alloc(static_cast<size_t>(to), size == 0 ? 1 : size);
}
PTXRT_DEVICE_INLINE void *operator new[](size_t size, std::align_val_t to,
                                         const std::nothrow_t &tag) noexcept {
  return operator new(size, to, tag);
}
PTXRT_DEVICE_INLINE void *operator new(size_t size, std::align_val_t to) {
  return operator new(size, to, std::nothrow);
}
PTXRT_DEVICE_INLINE void *operator new[](size_t size, std::align_val_t to) {
  return operator new(size, to, std::nothrow);
}

PTXRT_DEVICE_INLINE void operator delete(void *block, std::align_val_t) noexcept { free(block); }
PTXRT_DEVICE_INLINE void operator delete[](void *block, std::align_val_t) noexcept { free(block); }
PTXRT_DEVICE_INLINE void operator delete(void *block, size_t, std::align_val_t) noexcept {
  free(block);
}
PTXRT_DEVICE_INLINE void operator delete[](void *block, size_t, std::align_val_t) noexcept {
  free(block);
}
#pragma clang diagnostic pop
