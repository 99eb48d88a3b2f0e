/* <stdlib.h> and <inttypes.h>: the integer functions and rand. */
#include "conversions.h"

#include <errno.h>
#include <inttypes.h>
#include <ptxrt/ptxrt.h>
#include <stdlib.h>

__attribute__((always_inline)) static uint64_t to_integer(const char *text, char **end, int base,
                                                          bool is_signed) {
  const struct parsed_integer parsed = parse_integer(text, base, is_signed);
  if (end != nullptr) {
    *end = parsed.end;
  }
  if (parsed.error != 0) {
    errno = parsed.error;
  }
  return parsed.bits;
}

long strtol(const char *text, char **end, int base) { return to_integer(text, end, base, true); }
long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
intmax_t strtoimax(const char *text, char **end, int base) { return strtol(text, end, base); }

unsigned long strtoul(const char *text, char **end, int base) {
  return to_integer(text, end, base, false);
}
unsigned long long strtoull(const char *text, char **end, int base) {
  return strtoul(text, end, base);
}
uintmax_t strtoumax(const char *text, char **end, int base) { return strtoul(text, end, base); }

long atol(const char *text) { return parse_integer(text, 10, true).bits; }
int atoi(const char *text) { return (int)atol(text); }
long long atoll(const char *text) { return atol(text); }

int abs(int value) { return __builtin_elementwise_abs(value); }
long labs(long value) { return __builtin_elementwise_abs(value); }
long long llabs(long long value) { return labs(value); }
intmax_t imaxabs(intmax_t value) { return labs(value); }

div_t div(int dividend, int divisor) { return (div_t){dividend / divisor, dividend % divisor}; }
ldiv_t ldiv(long dividend, long divisor) {
  return (ldiv_t){dividend / divisor, dividend % divisor};
}
lldiv_t lldiv(long long dividend, long long divisor) {
  return (lldiv_t){dividend / divisor, dividend % divisor};
}
imaxdiv_t imaxdiv(intmax_t dividend, intmax_t divisor) {
  return (imaxdiv_t){dividend / divisor, dividend % divisor};
}

/* SplitMix64, whose state is a counter. So all threads draw from one sequence with one atomic add,
   and none waits or retries. */
static uint64_t rand_counter = 1;

void srand(unsigned seed) { __atomic_store_n(&rand_counter, seed, __ATOMIC_RELAXED); }

int rand(void) {
  const uint64_t step = 0x9e3779b97f4a7c15;
  uint64_t bits = __atomic_add_fetch(&rand_counter, step, __ATOMIC_RELAXED);
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (int)(bits >> 33);
}
