// Device overloads of C's library. They come before the host's headers, so that the `using`
// declarations of <cstdio> and <cstdlib> take them into namespace std.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>
#include <stddef.h>

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size);
__device__ void free(void *block);
__device__ __attribute__((noreturn)) void __assert_fail(const char *expr, const char *file,
                                                        unsigned line, const char *function);
}

static PTXRT_INTRINSIC void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}

static PTXRT_INTRINSIC void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

#include <assert.h>
#include <ptxrt/detail/prelude/libc_overloads.h>
