// The C ABI's printf, assert and heap on NVIDIA's system calls, for ptxrt-driver.bc.
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/ptxrt.h>

extern "C" {
PTXRT_DEVICE int vprintf(const char *format, const void *packed);
PTXRT_DEVICE void *malloc(size_t size);
PTXRT_DEVICE void free(void *block);
PTXRT_DEVICE void __assertfail(const char *expr, const char *file, uint32_t line,
                               const char *function, size_t character_size);
PTXRT_DEVICE void *__cuda_syscall_aligned_malloc(size_t size, size_t alignment);
}

PTXRT_INLINE_API int ptxrt_vprintf(const char *format, const void *packed) {
  return vprintf(format, packed);
}

PTXRT_INLINE_API void ptxrt_assert_fail(const char *expr, const char *file, uint32_t line,
                                        const char *function) {
  __assertfail(expr, file, line, function, sizeof(char));
  ptxrt_trap();
}

PTXRT_INLINE_API void *ptxrt_malloc(size_t size) {
  void *block = size == 0 ? nullptr : malloc(size);
  // The optimiser drops a malloc whose block it sees unused, and takes it to have succeeded.
  asm("" : "+l"(block));
  return block;
}

PTXRT_INLINE_API void ptxrt_free(void *block) { free(block); }

PTXRT_INLINE_API void *ptxrt_aligned_alloc(size_t alignment, size_t size) {
  if (size == 0 || __builtin_popcountl(alignment) != 1) {
    return nullptr;
  }
  return alignment <= 16 ? ptxrt_malloc(size) : __cuda_syscall_aligned_malloc(size, alignment);
}
