/* newlib's sorting and its conversions of integers. */
#include "conversions.h"

#include <ctype.h>
#include <errno.h>

/* newlib's macros read its table for the locale, and its one errno for all threads. */
#undef isspace
#undef isspace_l
#define isspace_l(ch, locale) (isspace)(ch)
#undef errno
#define errno (rptr->_errno)
#define _REENT_ONLY

#include <libc/search/bsearch.c>
#include <libc/search/qsort.c>
#include <libc/stdlib/rand_r.c>
#include <libc/stdlib/strtol.c>
#include <libc/stdlib/strtoul.c>

static uint64_t convert(struct _reent *state, const char *text, char **end, int base,
                        bool is_signed) {
  return is_signed ? (uint64_t)_strtol_l(state, text, end, base, nullptr)
                   : _strtoul_l(state, text, end, base, nullptr);
}

struct parsed_integer parse_integer(const char *text, int base, bool is_signed) {
  struct parsed_integer result = {.end = (char *)text, .error = EINVAL};
  if (base < 0 || base == 1 || base > 36) {
    return result;
  }
  struct _reent state;
  state._errno = 0;
  result.bits = convert(&state, text, &result.end, base, is_signed);
  if (result.end == text && (base == 0 || base == 16)) {
    /* In "0x" with no digit after it, newlib finds no number, and C finds the zero. */
    result.bits = convert(&state, text, &result.end, 8, is_signed);
  }
  result.error = state._errno;
  return result;
}
