// In C++, glibc declares two overloads of each search, and labels both with the C name. nvcc
// ignores the labels in device code, and calls these mangled names.
#include <stddef.h>

namespace in_c {
extern "C" {
void *memchr(const void *start, int byte, size_t size);
void *memrchr(const void *start, int byte, size_t size);
char *strchr(const char *start, int ch);
char *strrchr(const char *start, int ch);
char *strpbrk(const char *start, const char *other);
char *strstr(const char *start, const char *other);
}
} // namespace in_c

void *memchr(void *start, int byte, size_t size) { return in_c::memchr(start, byte, size); }
const void *memchr(const void *start, int byte, size_t size) {
  return in_c::memchr(start, byte, size);
}
void *memrchr(void *start, int byte, size_t size) { return in_c::memrchr(start, byte, size); }
const void *memrchr(const void *start, int byte, size_t size) {
  return in_c::memrchr(start, byte, size);
}
char *strchr(char *start, int ch) { return in_c::strchr(start, ch); }
const char *strchr(const char *start, int ch) { return in_c::strchr(start, ch); }
char *strrchr(char *start, int ch) { return in_c::strrchr(start, ch); }
const char *strrchr(const char *start, int ch) { return in_c::strrchr(start, ch); }
char *strpbrk(char *start, const char *other) { return in_c::strpbrk(start, other); }
const char *strpbrk(const char *start, const char *other) { return in_c::strpbrk(start, other); }
char *strstr(char *start, const char *other) { return in_c::strstr(start, other); }
const char *strstr(const char *start, const char *other) { return in_c::strstr(start, other); }
