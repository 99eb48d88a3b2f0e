// Lets device code that nvcc compiles call the C library. nvcc has no overloading by side, so this
// declares the host's functions again, for both. The loader binds the calls that are left in the
// PTX.
#pragma once

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These came from the command line, for the headers that nvcc includes first. See below.
#undef __builtin_memcmp
#undef __builtin_memmove

#ifdef __CUDA_ARCH__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20040 // The host's names are declared again for the device.

#define PTXRT_LIBC(name) extern "C" __host__ __device__ decltype(name) name;

// <ctype.h>
PTXRT_LIBC(isalnum)
PTXRT_LIBC(isalpha)
PTXRT_LIBC(isblank)
PTXRT_LIBC(iscntrl)
PTXRT_LIBC(isdigit)
PTXRT_LIBC(isgraph)
PTXRT_LIBC(islower)
PTXRT_LIBC(isprint)
PTXRT_LIBC(ispunct)
PTXRT_LIBC(isspace)
PTXRT_LIBC(isupper)
PTXRT_LIBC(isxdigit)
PTXRT_LIBC(tolower)
PTXRT_LIBC(toupper)

// <errno.h>
PTXRT_LIBC(__errno_location)

// <inttypes.h>
PTXRT_LIBC(imaxabs)
PTXRT_LIBC(strtoimax)
PTXRT_LIBC(strtoumax)
PTXRT_LIBC(imaxdiv)

// <stdio.h>
PTXRT_LIBC(fprintf)
PTXRT_LIBC(sprintf)
PTXRT_LIBC(snprintf)
PTXRT_LIBC(asprintf)
PTXRT_LIBC(sscanf)
PTXRT_LIBC(vfprintf)
PTXRT_LIBC(vsprintf)
PTXRT_LIBC(vsnprintf)
PTXRT_LIBC(vasprintf)
PTXRT_LIBC(vsscanf)
PTXRT_LIBC(fputc)
PTXRT_LIBC(fputs)
PTXRT_LIBC(fwrite)
PTXRT_LIBC(perror)
PTXRT_LIBC(putc)
PTXRT_LIBC(putchar)
PTXRT_LIBC(puts)
PTXRT_LIBC(clearerr)
PTXRT_LIBC(ferror)
PTXRT_LIBC(fflush)
PTXRT_LIBC(setbuf)
PTXRT_LIBC(setvbuf)

// <stdlib.h>
PTXRT_LIBC(atof)
PTXRT_LIBC(atoi)
PTXRT_LIBC(atol)
PTXRT_LIBC(atoll)
PTXRT_LIBC(strtod)
PTXRT_LIBC(strtof)
PTXRT_LIBC(strtol)
PTXRT_LIBC(strtoll)
PTXRT_LIBC(strtoul)
PTXRT_LIBC(strtoull)
PTXRT_LIBC(bsearch)
PTXRT_LIBC(qsort)
PTXRT_LIBC(rand)
PTXRT_LIBC(rand_r)
PTXRT_LIBC(srand)
PTXRT_LIBC(abort)
PTXRT_LIBC(exit)
PTXRT_LIBC(_Exit)
PTXRT_LIBC(atexit)
PTXRT_LIBC(ldiv)
PTXRT_LIBC(lldiv)
PTXRT_LIBC(calloc)
PTXRT_LIBC(realloc)
PTXRT_LIBC(aligned_alloc)

// <string.h>
PTXRT_LIBC(memcmp)
PTXRT_LIBC(memmove)
PTXRT_LIBC(strcat)
PTXRT_LIBC(strcmp)
PTXRT_LIBC(strcoll)
PTXRT_LIBC(strcpy)
PTXRT_LIBC(strcspn)
PTXRT_LIBC(strerror)
PTXRT_LIBC(strlen)
PTXRT_LIBC(strncat)
PTXRT_LIBC(strncmp)
PTXRT_LIBC(strncpy)
PTXRT_LIBC(strspn)
PTXRT_LIBC(strtok)
PTXRT_LIBC(strxfrm)
PTXRT_LIBC(memccpy)
PTXRT_LIBC(mempcpy)
PTXRT_LIBC(stpcpy)
PTXRT_LIBC(stpncpy)
PTXRT_LIBC(strcasecmp)
PTXRT_LIBC(strdup)
PTXRT_LIBC(strncasecmp)
PTXRT_LIBC(strndup)
PTXRT_LIBC(strnlen)
PTXRT_LIBC(strsep)
PTXRT_LIBC(strtok_r)

#undef PTXRT_LIBC

// In C++, these are overloaded.
extern "C" __host__ __device__ div_t div(int, int) noexcept;
__host__ __device__ void *memchr(void *, int, size_t) noexcept;
__host__ __device__ const void *memchr(const void *, int, size_t) noexcept;
__host__ __device__ void *memrchr(void *, int, size_t) noexcept;
__host__ __device__ const void *memrchr(const void *, int, size_t) noexcept;
__host__ __device__ char *strchr(char *, int) noexcept;
__host__ __device__ const char *strchr(const char *, int) noexcept;
__host__ __device__ char *strrchr(char *, int) noexcept;
__host__ __device__ const char *strrchr(const char *, int) noexcept;
__host__ __device__ char *strpbrk(char *, const char *) noexcept;
__host__ __device__ const char *strpbrk(const char *, const char *) noexcept;
__host__ __device__ char *strstr(char *, const char *) noexcept;
__host__ __device__ const char *strstr(const char *, const char *) noexcept;

// libstdc++'s constexpr functions call these builtins. nvcc takes them for host code, and with
// --expt-relaxed-constexpr it drops all of a kernel that leads to one.
#define PTXRT_BUILTIN(name, ...)                                                                   \
  (__builtin_is_constant_evaluated() ? __builtin_##name(__VA_ARGS__) : ::name(__VA_ARGS__))
#define __builtin_memchr(...) const_cast<void *>(PTXRT_BUILTIN(memchr, __VA_ARGS__))
#define __builtin_memcmp(...) PTXRT_BUILTIN(memcmp, __VA_ARGS__)
#define __builtin_memmove(...) PTXRT_BUILTIN(memmove, __VA_ARGS__)
#define __builtin_strlen(...) PTXRT_BUILTIN(strlen, __VA_ARGS__)

// Device code cannot name the host's variables. These are the values of the device's.
#undef stdout
#undef stderr
#define stdout (reinterpret_cast<FILE *>(1))
#define stderr (reinterpret_cast<FILE *>(2))

#pragma nv_diagnostic pop
#endif
