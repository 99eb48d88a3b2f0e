/* <stdio.h>: the two streams, and the snprintf family.

   A stream has no buffer. Each call is one record of the ring, so threads need no lock, and their
   calls do not mix. On NVPTX a va_list points at the packed arguments. */
#include "snprintf.h"

#include "../streams.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A FILE pointer is one of these numbers, so that code in any language can make one. */
enum { stdout_number = 1, stderr_number = 2 };

FILE *stdout = (FILE *)stdout_number;
FILE *stderr = (FILE *)stderr_number;

static bool is_stderr(FILE *stream) { return stream == (FILE *)stderr_number; }
static bool is_open(FILE *stream) { return stream == (FILE *)stdout_number || is_stderr(stream); }

static int as_count(size_t length) { return length <= INT_MAX ? (int)length : EOF; }

/* The host formats the text, so only this knows its length. It is `pure` so that an unused result
   costs nothing. */
__attribute__((pure, noinline)) static int printed_length(const char *format, const void *packed) {
  return as_count(format_text(nullptr, 0, format, packed, false));
}

__attribute__((always_inline)) static void print(FILE *stream, const char *format,
                                                 const void *packed) {
  if (is_stderr(stream)) {
    __ptxrt_vprintf_error(format, packed);
  } else {
    ptxrt_vprintf(format, packed);
  }
}

__attribute__((always_inline)) int vfprintf(FILE *stream, const char *format, va_list arguments) {
  if (!is_open(stream)) {
    return EOF;
  }
  print(stream, format, arguments);
  return printed_length(format, arguments);
}

int fprintf(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = vfprintf(stream, format, arguments);
  va_end(arguments);
  return count;
}

int fputc(int ch, FILE *stream) {
  if (!is_open(stream)) {
    return EOF;
  }
  print(stream, "%c", &ch);
  return (unsigned char)ch;
}

int putc(int ch, FILE *stream) { return fputc(ch, stream); }
int putchar(int ch) { return fputc(ch, (FILE *)stdout_number); }

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
  if (!is_open(stream) || size == 0 || count == 0) {
    return 0;
  }
  __ptxrt_write(items, size * count, is_stderr(stream), false);
  return count;
}

int fputs(const char *text, FILE *stream) {
  fwrite(text, 1, strlen(text), stream);
  return is_open(stream) ? 1 : EOF;
}

int puts(const char *text) {
  const size_t size = strlen(text);
  __ptxrt_write(text, size, false, true);
  return size < INT_MAX ? (int)size + 1 : INT_MAX;
}

void perror(const char *prefix) {
  const bool has_prefix = prefix != nullptr && *prefix != 0;
  const char *const packed[] = {has_prefix ? prefix : "", has_prefix ? ": " : "", strerror(errno)};
  __ptxrt_vprintf_error("%s%s%s\n", (const void *)packed);
}

void clearerr(FILE *) {}
int ferror(FILE *stream) { return !is_open(stream); }
int fflush(FILE *stream) { return stream == nullptr || is_open(stream) ? 0 : EOF; }
void setbuf(FILE *, char *) {}

int setvbuf(FILE *stream, char *, int, size_t) { return is_open(stream) ? 0 : EOF; }

__attribute__((noinline)) int vsnprintf(char *buffer, size_t size, const char *format,
                                        va_list arguments) {
  const size_t room = size == 0 ? 0 : size - 1;
  const size_t length = format_text(buffer, room, format, arguments, true);
  if (size != 0) {
    buffer[length < room ? length : room] = 0;
  }
  return as_count(length);
}

int vsprintf(char *buffer, const char *format, va_list arguments) {
  return vsnprintf(buffer, SIZE_MAX, format, arguments);
}

int vasprintf(char **text, const char *format, va_list arguments) {
  const int length = vsnprintf(nullptr, 0, format, arguments);
  *text = length < 0 ? nullptr : malloc((size_t)length + 1);
  return *text == nullptr ? EOF : vsnprintf(*text, (size_t)length + 1, format, arguments);
}

int snprintf(char *buffer, size_t size, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return count;
}

int sprintf(char *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = vsprintf(buffer, format, arguments);
  va_end(arguments);
  return count;
}

int asprintf(char **text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = vasprintf(text, format, arguments);
  va_end(arguments);
  return count;
}
