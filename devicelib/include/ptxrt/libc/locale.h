/* <locale.h> for the device, which is always in the C locale. */
#ifndef PTXRT_LIBC_LOCALE_H
#define PTXRT_LIBC_LOCALE_H

#include <stddef.h>

#define LC_CTYPE 0
#define LC_NUMERIC 1
#define LC_TIME 2
#define LC_COLLATE 3
#define LC_MONETARY 4
#define LC_MESSAGES 5
#define LC_ALL 6

#ifdef __cplusplus
extern "C" {
#endif

struct lconv;
/* libstdc++'s headers name this type of glibc's. */
typedef struct __locale_struct *__locale_t;

/* These need a host. Nothing defines them, so a kernel that calls one does not link. */
struct lconv *localeconv(void);
char *setlocale(int category, const char *name);

#ifdef __cplusplus
}
#endif

#endif
