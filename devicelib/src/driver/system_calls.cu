// The C ABI's printf, assert and heap on NVIDIA's system calls, for ptxrt-driver.bc.
#include "../libc/streams.h"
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

// NVIDIA's printf has only stdout.
PTXRT_INLINE_API void __ptxrt_vprintf_error(const char *format, const void *packed) {
  vprintf(format, packed);
}

// NVIDIA's printf has no `%.*s`, so each piece is copied and given a terminator.
PTXRT_OUTLINE_API void __ptxrt_write(const void *bytes, size_t size, bool /*is_error*/,
                                     bool ends_line) {
  const auto *rest = static_cast<const char *>(bytes);
  for (const char *const end = rest + size; rest != end || ends_line;) {
    char piece[256];
    size_t count = 0;
    while (rest != end && *rest != 0 && count < sizeof piece - 2) {
      piece[count++] = *rest++;
    }
    if (rest == end && ends_line) {
      piece[count++] = '\n';
      ends_line = false;
    }
    piece[count] = 0;
    const bool is_zero_byte = count == 0;
    const char *const argument = is_zero_byte ? nullptr : piece;
    vprintf(is_zero_byte ? "%c" : "%s", static_cast<const void *>(&argument));
    rest += is_zero_byte ? 1 : 0;
  }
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
