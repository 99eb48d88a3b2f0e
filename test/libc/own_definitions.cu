// A program's own definition of a name wins over the library's, however it is written.
// RUN: %run %s --no-toolkit | FileCheck %s --match-full-lines
// RUN: %if nvcc %{ %run %s --compiler clang | FileCheck %s --match-full-lines %}
// CHECK: 1 2 3 4 5 x=7
// CHECK-NEXT: own puts
#include <cstdio>
#include <cstdlib>
#include <cstring>

__device__ int strlen(const char *) { return 1; }
static __device__ int atoi(const char *) { return 2; }
extern "C" __device__ int rand() { return 3; }
__host__ __device__ int isdigit(char) { return 4; }
namespace own {
__device__ int strcmp(const char *, const char *) { return 5; }
} // namespace own
extern "C" __device__ __attribute__((noinline)) int puts(const char *) {
  return printf("own puts\n");
}

extern "C" __global__ void own_names() {
  char text[8];
  snprintf(text, sizeof text, "x=%d", 7);
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  printf("%d %d %d %d %d %s\n", strlen(""), atoi(""), rand(), isdigit('x'), own::strcmp("", ""),
         text);
  puts("");
}
