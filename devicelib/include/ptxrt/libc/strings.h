/* <strings.h> for the device. */
#ifndef PTXRT_LIBC_STRINGS_H
#define PTXRT_LIBC_STRINGS_H

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

int bcmp(const void *left, const void *right, size_t size);
void bcopy(const void *from, void *to, size_t size);
void bzero(void *block, size_t size);
int ffs(int bits);
int ffsl(long bits);
int ffsll(long long bits);
char *index(const char *text, int ch);
char *rindex(const char *text, int ch);

#ifdef __cplusplus
}
#endif

#endif
