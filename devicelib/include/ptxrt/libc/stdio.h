/* <stdio.h> for the device, whose only streams are stdout and stderr. */
#ifndef PTXRT_LIBC_STDIO_H
#define PTXRT_LIBC_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((format(printf, 1, 2))) int printf(const char *format, ...);
int vprintf(const char *format, va_list arguments);

#ifndef PTXRT_MINIMAL_LIBC
typedef struct _IO_FILE FILE;
typedef long fpos_t;

extern FILE *stdout;
extern FILE *stderr;

__attribute__((format(printf, 2, 3))) int fprintf(FILE *stream, const char *format, ...);
__attribute__((format(printf, 2, 3))) int sprintf(char *buffer, const char *format, ...);
__attribute__((format(printf, 3, 4))) int snprintf(char *buffer, size_t size, const char *format,
                                                   ...);
__attribute__((format(printf, 2, 3))) int asprintf(char **text, const char *format, ...);
__attribute__((format(scanf, 2, 3))) int sscanf(const char *text, const char *format, ...);
int vfprintf(FILE *stream, const char *format, va_list arguments);
int vsprintf(char *buffer, const char *format, va_list arguments);
int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments);
int vasprintf(char **text, const char *format, va_list arguments);
int vsscanf(const char *text, const char *format, va_list arguments);

int fputc(int ch, FILE *stream);
int fputs(const char *text, FILE *stream);
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);
void perror(const char *prefix);
int putc(int ch, FILE *stream);
int putchar(int ch);
int puts(const char *text);

/* The streams have no buffer and never fail, so these have nothing to do. */
void clearerr(FILE *stream);
int ferror(FILE *stream);
int fflush(FILE *stream);
void setbuf(FILE *stream, char *buffer);
int setvbuf(FILE *stream, char *buffer, int mode, size_t size);

/* These need a host. Nothing defines them, so a kernel that calls one does not link. */
extern FILE *stdin;
int fclose(FILE *stream);
int feof(FILE *stream);
int fgetc(FILE *stream);
int fgetpos(FILE *stream, fpos_t *position);
char *fgets(char *buffer, int size, FILE *stream);
FILE *fopen(const char *path, const char *mode);
size_t fread(void *items, size_t size, size_t count, FILE *stream);
FILE *freopen(const char *path, const char *mode, FILE *stream);
int fscanf(FILE *stream, const char *format, ...);
int fseek(FILE *stream, long offset, int origin);
int fsetpos(FILE *stream, const fpos_t *position);
long ftell(FILE *stream);
int getc(FILE *stream);
int getchar(void);
int remove(const char *path);
int rename(const char *from, const char *to);
void rewind(FILE *stream);
int scanf(const char *format, ...);
FILE *tmpfile(void);
char *tmpnam(char *buffer);
int ungetc(int ch, FILE *stream);
int vfscanf(FILE *stream, const char *format, va_list arguments);
int vscanf(const char *format, va_list arguments);
#endif

#ifdef __cplusplus
}
#endif

#endif
