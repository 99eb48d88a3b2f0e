// Lets device code call the C library, which the host's headers declare for the host alone.
//
// These are overloads that are both __host__ and __device__, which clang ranks last. So host code
// still gets the host's declaration, and a program's own __device__ strlen wins on the device. The
// namespace keeps them from clashing with either.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifndef PTXRT_MINIMAL_LIBC

// Each has the type of glibc's, down to `noexcept`, so that a template can deduce from its address.
#define PTXRT_LIBC(result, name, ...)                                                              \
  __host__ __device__ result name(__VA_ARGS__) noexcept __asm__(#name)
#define PTXRT_LIBC_MAY_THROW(result, name, ...)                                                    \
  __host__ __device__ result name(__VA_ARGS__) __asm__(#name)

inline namespace ptxrt_libc {

// <ctype.h>
PTXRT_LIBC(int, isalnum, int);
PTXRT_LIBC(int, isalpha, int);
PTXRT_LIBC(int, isblank, int);
PTXRT_LIBC(int, iscntrl, int);
PTXRT_LIBC(int, isdigit, int);
PTXRT_LIBC(int, isgraph, int);
PTXRT_LIBC(int, islower, int);
PTXRT_LIBC(int, isprint, int);
PTXRT_LIBC(int, ispunct, int);
PTXRT_LIBC(int, isspace, int);
PTXRT_LIBC(int, isupper, int);
PTXRT_LIBC(int, isxdigit, int);
PTXRT_LIBC(int, tolower, int);
PTXRT_LIBC(int, toupper, int);

// <errno.h>
__attribute__((const)) PTXRT_LIBC(int *, __errno_location);

// <inttypes.h>
PTXRT_LIBC(intmax_t, imaxabs, intmax_t);
PTXRT_LIBC(intmax_t, strtoimax, const char *, char **, int);
PTXRT_LIBC(uintmax_t, strtoumax, const char *, char **, int);

// <stdio.h>
__attribute__((format(__printf__, 2, 3))) PTXRT_LIBC_MAY_THROW(int, fprintf, FILE *, const char *,
                                                               ...);
__attribute__((format(__printf__, 2, 3))) PTXRT_LIBC(int, sprintf, char *, const char *, ...);
__attribute__((format(__printf__, 3, 4))) PTXRT_LIBC(int, snprintf, char *, size_t, const char *,
                                                     ...);
__attribute__((format(__printf__, 2, 3))) PTXRT_LIBC(int, asprintf, char **, const char *, ...);
__attribute__((format(__scanf__, 2, 3))) PTXRT_LIBC(int, sscanf, const char *, const char *, ...);
PTXRT_LIBC_MAY_THROW(int, vfprintf, FILE *, const char *, va_list);
PTXRT_LIBC(int, vsprintf, char *, const char *, va_list);
PTXRT_LIBC(int, vsnprintf, char *, size_t, const char *, va_list);
PTXRT_LIBC(int, vasprintf, char **, const char *, va_list);
PTXRT_LIBC(int, vsscanf, const char *, const char *, va_list);
PTXRT_LIBC_MAY_THROW(int, fputc, int, FILE *);
PTXRT_LIBC_MAY_THROW(int, fputs, const char *, FILE *);
PTXRT_LIBC_MAY_THROW(size_t, fwrite, const void *, size_t, size_t, FILE *);
PTXRT_LIBC_MAY_THROW(void, perror, const char *);
PTXRT_LIBC_MAY_THROW(int, putc, int, FILE *);
PTXRT_LIBC_MAY_THROW(int, putchar, int);
PTXRT_LIBC_MAY_THROW(int, puts, const char *);
PTXRT_LIBC(void, clearerr, FILE *);
PTXRT_LIBC(int, ferror, FILE *);
PTXRT_LIBC_MAY_THROW(int, fflush, FILE *);
PTXRT_LIBC(void, setbuf, FILE *, char *);
PTXRT_LIBC(int, setvbuf, FILE *, char *, int, size_t);

// <stdlib.h>
PTXRT_LIBC(double, atof, const char *);
PTXRT_LIBC(int, atoi, const char *);
PTXRT_LIBC(long, atol, const char *);
PTXRT_LIBC(long long, atoll, const char *);
PTXRT_LIBC(double, strtod, const char *, char **);
PTXRT_LIBC(float, strtof, const char *, char **);
PTXRT_LIBC(long, strtol, const char *, char **, int);
PTXRT_LIBC(long long, strtoll, const char *, char **, int);
PTXRT_LIBC(unsigned long, strtoul, const char *, char **, int);
PTXRT_LIBC(unsigned long long, strtoull, const char *, char **, int);
PTXRT_LIBC_MAY_THROW(void *, bsearch, const void *, const void *, size_t, size_t,
                     int (*)(const void *, const void *));
PTXRT_LIBC_MAY_THROW(void, qsort, void *, size_t, size_t, int (*)(const void *, const void *));
PTXRT_LIBC(int, rand);
PTXRT_LIBC(int, rand_r, unsigned *);
PTXRT_LIBC(void, srand, unsigned);
__attribute__((noreturn)) PTXRT_LIBC(void, abort);
__attribute__((noreturn)) PTXRT_LIBC(void, exit, int);
__attribute__((noreturn)) PTXRT_LIBC(void, _Exit, int);
PTXRT_LIBC(int, atexit, void (*)());

// <string.h>
PTXRT_LIBC(void *, memchr, const void *, int, size_t);
PTXRT_LIBC(int, memcmp, const void *, const void *, size_t);
PTXRT_LIBC(void *, memmove, void *, const void *, size_t);
PTXRT_LIBC(char *, strcat, char *, const char *);
PTXRT_LIBC(char *, strchr, const char *, int);
PTXRT_LIBC(int, strcmp, const char *, const char *);
PTXRT_LIBC(int, strcoll, const char *, const char *);
PTXRT_LIBC(char *, strcpy, char *, const char *);
PTXRT_LIBC(size_t, strcspn, const char *, const char *);
PTXRT_LIBC(char *, strerror, int);
PTXRT_LIBC(size_t, strlen, const char *);
PTXRT_LIBC(char *, strncat, char *, const char *, size_t);
PTXRT_LIBC(int, strncmp, const char *, const char *, size_t);
PTXRT_LIBC(char *, strncpy, char *, const char *, size_t);
PTXRT_LIBC(char *, strpbrk, const char *, const char *);
PTXRT_LIBC(char *, strrchr, const char *, int);
PTXRT_LIBC(size_t, strspn, const char *, const char *);
PTXRT_LIBC(char *, strstr, const char *, const char *);
PTXRT_LIBC(char *, strtok, char *, const char *);
PTXRT_LIBC(size_t, strxfrm, char *, const char *, size_t);
PTXRT_LIBC(void *, memccpy, void *, const void *, int, size_t);
PTXRT_LIBC(void *, mempcpy, void *, const void *, size_t);
PTXRT_LIBC(void *, memrchr, const void *, int, size_t);
PTXRT_LIBC(char *, stpcpy, char *, const char *);
PTXRT_LIBC(char *, stpncpy, char *, const char *, size_t);
PTXRT_LIBC(int, strcasecmp, const char *, const char *);
PTXRT_LIBC(char *, strdup, const char *);
PTXRT_LIBC(int, strncasecmp, const char *, const char *, size_t);
PTXRT_LIBC(char *, strndup, const char *, size_t);
PTXRT_LIBC(size_t, strnlen, const char *, size_t);
PTXRT_LIBC(char *, strsep, char **, const char *);
PTXRT_LIBC(char *, strtok_r, char *, const char *, char **);

/// Stands for div_t and its kin, which have no name until <stdlib.h> is included.
template <class Integer> struct ptxrt_quotient {
  Integer quot;
  Integer rem;

  template <class Result> __host__ __device__ constexpr operator Result() const {
    return {quot, rem};
  }
};

PTXRT_LIBC(ptxrt_quotient<int>, div, int, int);
PTXRT_LIBC(ptxrt_quotient<long>, ldiv, long, long);
PTXRT_LIBC(ptxrt_quotient<long long>, lldiv, long long, long long);
PTXRT_LIBC(ptxrt_quotient<intmax_t>, imaxdiv, intmax_t, intmax_t);

} // namespace ptxrt_libc

#undef PTXRT_LIBC
#undef PTXRT_LIBC_MAY_THROW

#ifdef __CUDA_ARCH__
extern __device__ FILE *stdout;
extern __device__ FILE *stderr;
#endif

namespace std {

// A toolkit has included <cstdlib> and its kin already, which saw only the host's.
#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__
using ::_Exit, ::abort, ::atexit, ::atof, ::atoi, ::atol, ::atoll, ::bsearch, ::clearerr, ::div,
    ::exit, ::ferror, ::fflush, ::fprintf, ::fputc, ::fputs, ::fwrite, ::isalnum, ::isalpha,
    ::isblank, ::iscntrl, ::isdigit, ::isgraph, ::islower, ::isprint, ::ispunct, ::isspace,
    ::isupper, ::isxdigit, ::ldiv, ::lldiv, ::memchr, ::memcmp, ::memmove, ::perror, ::putc,
    ::putchar, ::puts, ::qsort, ::rand, ::setbuf, ::setvbuf, ::snprintf, ::sprintf, ::srand,
    ::sscanf, ::strcat, ::strchr, ::strcmp, ::strcoll, ::strcpy, ::strcspn, ::strerror, ::strlen,
    ::strncat, ::strncmp, ::strncpy, ::strpbrk, ::strrchr, ::strspn, ::strstr, ::strtod, ::strtof,
    ::strtok, ::strtol, ::strtoll, ::strtoul, ::strtoull, ::strxfrm, ::tolower, ::toupper,
    ::vfprintf, ::vsnprintf, ::vsprintf, ::vsscanf;
#endif

// What libstdc++'s constexpr functions, such as string_view::substr, call in place of a throw.
__attribute__((noreturn)) __device__ void __throw_length_error(const char *);
__attribute__((noreturn)) __device__ void __throw_logic_error(const char *);
__attribute__((noreturn)) __device__ void __throw_out_of_range(const char *);
__attribute__((noreturn)) __device__ void __throw_out_of_range_fmt(const char *, ...);

} // namespace std

#endif
