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

#ifdef __cplusplus
}
#endif
