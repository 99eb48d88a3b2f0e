/* Calls newlib's dtoa. It would keep its big integers on the heap, in lists that all threads share.
   Here each call has lists of its own, and takes the memory from its caller's stack. */
#include "conversions.h"

#include <assert.h>
#include <ptxrt/ptxrt.h>
#include <reent.h>
#include <stdlib.h>

/* A big integer of class k has 2^k words. */
enum { class_count = 9 };

struct dtoa_state {
  struct _reent reent; /* First, because dtoa hands back only its address. */
  uint64_t *next;
  uint64_t *end;
};

/* Only newlib's Balloc calls this, and it needs no zeros. */
void *_calloc_r(struct _reent *reent, size_t count, size_t size) {
  struct dtoa_state *const state = (struct dtoa_state *)reent;
  uint64_t *const block = state->next;
  state->next += (count * size + 7) / 8;
  if (state->next > state->end) {
    ptxrt_trap();
  }
  return block;
}

/* The build gives newlib's malloc this name. It would make the lists if a call had none. */
void *allocate_lists(size_t) { __builtin_unreachable(); }

/* newlib asserts only that it got memory. */
void __assert_func(const char *, int, const char *, const char *) { ptxrt_trap(); }

struct decimal_digits to_decimal(double value, bool is_fixed, int precision,
                                 struct digit_scratch *scratch) {
  struct _Bigint *free_lists[class_count] = {};
  struct _mprec lists = {._freelist = free_lists};
  struct dtoa_state state;
  state.reent._mp = &lists;
  state.next = scratch->words;
  state.end = (uint64_t *)(scratch + 1);

  /* dtoa sizes its result by the precision, but only zeros follow a double's last binary place. */
  const union {
    double value;
    uint64_t bits;
  } number = {value};
  const int places = 1075 - (int)(number.bits >> 52);
  const int longest = !is_fixed ? 767 : places < 0 ? 0 : places;

  struct decimal_digits result;
  int sign = 0;
  char *end = nullptr;
  result.digits = _dtoa_r(&state.reent, value, is_fixed ? 3 : 2,
                          precision < longest ? precision : longest, &result.point, &sign, &end);
  result.count = (int)(end - result.digits);
  return result;
}
