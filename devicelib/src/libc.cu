// The functions of C's library that NVIDIA's runtime lacks. Both bitcode libraries have them.
#include <ptxrt/detail/heap/calloc.hpp>

PTXRT_INLINE_API __attribute__((weak)) void *calloc(size_t count, size_t size) {
  return ptxrt_calloc(count, size);
}

PTXRT_INLINE_API __attribute__((weak)) void *realloc(void *block, size_t size) {
  return ptxrt_realloc(block, size);
}

PTXRT_INLINE_API __attribute__((weak)) void *aligned_alloc(size_t alignment, size_t size) {
  return ptxrt_aligned_alloc(alignment, size);
}

PTXRT_INLINE_API __attribute__((weak)) void __assert_fail(const char *expr, const char *file,
                                                          uint32_t line, const char *function) {
  ptxrt_assert_fail(expr, file, line, function);
}
