// Every atomic of the C ABI against a model. Orders and scopes are not constant here, and include
// values that have no name.
// RUN: %python %S/Inputs/atomic_cases.py make %t.cases
// DEFINE: %{launch} = --block 120 --arg file:%t.cases --arg zeros:u64:120 --arg zeros:u64:12960 --dump 2=%t.out
// RUN: %run %kernel %{launch} && %python %S/Inputs/atomic_cases.py check %t.out
// RUN: %run %kernel{-O0} %{launch} && %python %S/Inputs/atomic_cases.py check %t.out
#include "Inputs/atomic_cases.h"

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PUT(T, result) __builtin_memcpy(out++, &(T){result}, sizeof(T));

// Calls go through pointers, or each would be inlined with all its orders and scopes.
#define CALL(function, ...) (*(__typeof__(function) *volatile){function})(cell, __VA_ARGS__)

#define TRY(name, t, T, ...)                                                                       \
  CALL(ptxrt_atomic_store_##t, first, order, scope);                                               \
  PUT(T, CALL(ptxrt_atomic_##name##_##t, __VA_ARGS__, order, scope))                               \
  PUT(T, CALL(ptxrt_atomic_load_##t, order, scope))

#define NUMBER(t, T, values)                                                                       \
  const T first = (T)(values)[0];                                                                  \
  const T second = (T)(values)[1];                                                                 \
  TRY(exchange, t, T, second)                                                                      \
  TRY(add, t, T, second)                                                                           \
  TRY(sub, t, T, second)                                                                           \
  TRY(min, t, T, second)                                                                           \
  TRY(max, t, T, second)                                                                           \
  TRY(cas, t, T, (T)12345, second)                                                                 \
  TRY(cas, t, T, first, second)

#define INTEGER(t, T)                                                                              \
  {NUMBER(t, T, own.integers) TRY(and, t, T, second) TRY(or, t, T, second) TRY(xor, t, T, second)}

#define REAL(t, T) {NUMBER(t, T, own.reals)}
// NOLINTEND(bugprone-macro-parentheses)

PTXRT_KERNEL void atomic_functions(const struct atomic_case *cases, uint64_t *cells,
                                   uint64_t *out) {
  const int me = (int)ptxrt_thread_idx_x();
  const struct atomic_case own = cases[me];
  const int order = me % 7;
  const int scope = me % 4;
  void *cell = &cells[me];
  out += me * results_per_thread;

  ptxrt_fence(order, scope);
  PTXRT_EACH_INTEGER(INTEGER)
  REAL(f32, float)
  REAL(f64, double)
}
