// NVIDIA's four system calls, defined on our runtime. ptxrt-driver.bc leaves this file out.
#include <ptxrt/detail/runtime/linkage.hpp>

PTXRT_INLINE_API __attribute__((weak)) int vprintf(const char *format, const void *packed) {
  return ptxrt_vprintf(format, packed);
}

PTXRT_INLINE_API __attribute__((weak)) void *malloc(size_t size) { return ptxrt_malloc(size); }

PTXRT_INLINE_API __attribute__((weak)) void free(void *block) { ptxrt_free(block); }

PTXRT_INLINE_API __attribute__((weak)) void __assertfail(const char *expr, const char *file,
                                                         uint32_t line, const char *function,
                                                         size_t /*character_size*/) {
  ptxrt_assert_fail(expr, file, line, function);
}
