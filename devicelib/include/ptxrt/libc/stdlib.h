/* <stdlib.h> for the device. */
#ifndef PTXRT_LIBC_STDLIB_H
#define PTXRT_LIBC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff
#define MB_CUR_MAX ((size_t)1)
#define alloca(size) __builtin_alloca(size)

#ifdef __cplusplus
extern "C" {
#endif

void *malloc(size_t size);
void free(void *block);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
void *aligned_alloc(size_t alignment, size_t size);

#ifndef PTXRT_MINIMAL_LIBC
typedef struct {
  int quot;
  int rem;
} div_t;

typedef struct {
  long quot;
  long rem;
} ldiv_t;

typedef struct {
  long long quot;
  long long rem;
} lldiv_t;

double atof(const char *text);
int atoi(const char *text);
long atol(const char *text);
long long atoll(const char *text);
double strtod(const char *text, char **end);
float strtof(const char *text, char **end);
long double strtold(const char *text, char **end);
long strtol(const char *text, char **end, int base);
long long strtoll(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
unsigned long long strtoull(const char *text, char **end, int base);

void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *));
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

int abs(int value);
long labs(long value);
long long llabs(long long value);
div_t div(int dividend, int divisor);
ldiv_t ldiv(long dividend, long divisor);
lldiv_t lldiv(long long dividend, long long divisor);

int rand(void);
int rand_r(unsigned *state);
void srand(unsigned seed);

__attribute__((noreturn)) void abort(void);
__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void _Exit(int status);
int atexit(void (*handler)(void));

/* These need a host. Nothing defines them, so a kernel that calls one does not link. */
char *getenv(const char *name);
int system(const char *command);

/* Nor does anything define these. */
int at_quick_exit(void (*handler)(void));
__attribute__((noreturn)) void quick_exit(int status);
int mblen(const char *text, size_t size);
size_t mbstowcs(wchar_t *to, const char *from, size_t count);
int mbtowc(wchar_t *to, const char *from, size_t size);
#endif

#ifdef __cplusplus
}
#endif

#endif
