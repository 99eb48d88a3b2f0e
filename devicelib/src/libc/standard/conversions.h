/* Conversions between numbers and text, for the library's own use. They keep all their state on the
   calling thread's stack, and leave errno alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct parsed_integer {
  uint64_t bits;
  char *end; /* The text's start if it has no number. */
  int error; /* For errno, or zero. */
};

/* As strtol or strtoul. */
struct parsed_integer parse_integer(const char *text, int base, bool is_signed);

struct parsed_float {
  uint64_t bits; /* Of a double or a float. Converting one to the other would lose a NaN's sign. */
  char *end;
  int error;
};

/* As strtod or strtof, on at most `limit` characters. */
struct parsed_float parse_float(const char *text, size_t limit, bool is_double);

/* Room for dtoa's big integers and its result. The longest expansions take about 2,200 bytes. */
struct digit_scratch {
  uint64_t words[320];
};

/* The value is 0.DIGITS times ten to the `point`. Zeros at the end are left out. */
struct decimal_digits {
  const char *digits; /* In the scratch space. */
  int count;
  int point;
};

/* Rounds a positive, finite value to `precision` places after the point if `is_fixed`, and
   otherwise to that many digits. */
struct decimal_digits to_decimal(double value, bool is_fixed, int precision,
                                 struct digit_scratch *scratch);

#ifdef __cplusplus
}
#endif
