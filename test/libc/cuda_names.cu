// CUDA C++ reaches the C library through the host's headers, with each compiler.
// RUN: %run %s --no-toolkit --arg i32:1 --check 2> %t | FileCheck %s --match-full-lines
// RUN: grep -x 'to stderr 7' %t
// RUN: %if nvcc %{ %run %s --compiler clang -O0 --arg i32:1 | FileCheck %s --match-full-lines %}
// RUN: %if nvcc %{ %run %s --compiler nvcc --arg i32:1 --check -- --expt-relaxed-constexpr 2> %t \
// RUN:   | FileCheck %s --match-full-lines && grep -x 'to stderr 7' %t && not grep warning %t %}
// RUN: %run %s --no-toolkit --arg i32:1 --runtime driver | FileCheck %s --match-full-lines
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

__device__ int by_first_letter(const void *left, const void *right) {
  return std::tolower(*static_cast<const char *>(left)) -
         ::tolower(*static_cast<const char *>(right));
}

__host__ __device__ long sum_of(const char *text) {
  char *rest = nullptr;
  const long first = std::strtol(text, &rest, 0);
  return first + strtol(rest, nullptr, 0);
}

__global__ void names(int one) {
  // CHECK: 0 1
  const char *const word = one != 0 ? "abc" : "de";
  printf("%d %d\n", errno, std::string_view(word).substr(0, 3) == "abc");

  // CHECK-NEXT: abc 2 1 0
  char copy[8] = {};
  std::copy(word, word + 2 + one, copy);
  printf("%s %zu %d %d\n", copy, std::string_view(copy).find('c'),
         std::equal(word, word + 2 + one, copy), std::equal(word, word + one, copy + 1));

  // CHECK-NEXT: 0x10 -3 2.50|12 13
  char text[32];
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  const double value = std::atof("2.5") * one;
  const int size = std::snprintf(text, sizeof text, "%#x %d %.2f", 16 * one, -3, value);
  std::fprintf(stdout, "%s|%d %ld\n", text, size, sum_of(text));

  // CHECK-NEXT: aBcD 2 cD
  std::strcpy(text, one != 0 ? "DcBa" : "");
  std::qsort(text, std::strlen(text), 1, by_first_letter);
  const char *const constant = text;
  printf("%s %d %s\n", text, static_cast<int>(std::strchr(constant, 'c') - text),
         strstr(text, "c"));

  // CHECK-NEXT: 3 -1 1099511627776 1 1
  const div_t parts = std::div(-7 * one, -2);
  const long quotient = ldiv(one * (1L << 42), 4).quot;
  const bool overflows =
      strtoimax(one != 0 ? "9223372036854775808" : "", nullptr, 10) == INTMAX_MAX;
  printf("%d %d %ld %d %d\n", parts.quot, parts.rem, quotient, overflows, errno == ERANGE);

  // CHECK-NEXT: pieces!
  std::fputs("pie", stdout);
  std::fwrite("cessation", 1, 3, stdout);
  std::putchar('!');
  std::puts("");
  std::fflush(stdout);
  fprintf(stderr, "to %s %d\n", "stderr", 6 + one);
}

// Host code still sees each name as one function.
void on_host(char *first, char *last) {
  std::transform(first, last, first, ::tolower);
  std::transform(first, last, first, toupper);
  std::generate(first, last, rand);
  qsort(first, 1, 1, reinterpret_cast<int (*)(const void *, const void *)>(strcmp));
  fprintf(stderr, "%zu\n", strlen(first) + std::stoul(first));
}
