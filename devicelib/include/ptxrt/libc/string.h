/* <string.h> for the device. */
#ifndef PTXRT_LIBC_STRING_H
#define PTXRT_LIBC_STRING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

#ifndef PTXRT_MINIMAL_LIBC
void *memchr(const void *block, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);

char *strcat(char *to, const char *from);
char *strchr(const char *text, int ch);
int strcmp(const char *left, const char *right);
int strcoll(const char *left, const char *right);
char *strcpy(char *to, const char *from);
size_t strcspn(const char *text, const char *set);
char *strerror(int error);
size_t strlen(const char *text);
char *strncat(char *to, const char *from, size_t limit);
int strncmp(const char *left, const char *right, size_t limit);
char *strncpy(char *to, const char *from, size_t size);
char *strpbrk(const char *text, const char *set);
char *strrchr(const char *text, int ch);
size_t strspn(const char *text, const char *set);
char *strstr(const char *text, const char *wanted);
char *strtok(char *text, const char *separators);
size_t strxfrm(char *to, const char *from, size_t size);

/* From POSIX and glibc. */
void *memccpy(void *to, const void *from, int byte, size_t size);
void *mempcpy(void *to, const void *from, size_t size);
void *memrchr(const void *block, int byte, size_t size);
char *stpcpy(char *to, const char *from);
char *stpncpy(char *to, const char *from, size_t size);
int strcasecmp(const char *left, const char *right);
char *strdup(const char *text);
int strncasecmp(const char *left, const char *right, size_t limit);
char *strndup(const char *text, size_t limit);
size_t strnlen(const char *text, size_t limit);
char *strsep(char **rest, const char *separators);
char *strtok_r(char *text, const char *separators, char **rest);
#endif

#ifdef __cplusplus
}
#endif

#endif
