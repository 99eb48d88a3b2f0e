// Every real function, in float and double, is within the error bound of CUDA's programming guide,
// and gives C's special values. The operands are all pairs of special values and a seeded sample.
// RUN: %python %S/Inputs/sweep.py operands %t.in --count 3072
// RUN: %run %kernel --grid 24 --block 128 --arg file:%t.in --arg zeros:f64:430080 --dump 1=%t.out \
// RUN:   > %t.calls
// RUN: %python %S/Inputs/sweep.py check %t.in %t.out %t.calls
// SEEDS: 1 --check
#define _GNU_SOURCE
#include <math.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>

// Each result fills a row, and its expression is printed for the checker.
#define ROW(type, expression)                                                                      \
  {                                                                                                \
    const type x = operands_##type[0], y = operands_##type[1], z = operands_##type[2];             \
    type first, second;                                                                            \
    int whole;                                                                                     \
    record(&rows, #type " " #expression, expression);                                              \
  }
#define BOTH(name, ...) ROW(float, name##f(__VA_ARGS__)) ROW(double, name(__VA_ARGS__))
#define OUTPUT(name, output, ...)                                                                  \
  ROW(float, (name##f(__VA_ARGS__), output)) ROW(double, (name(__VA_ARGS__), output))

struct rows {
  double *next;
  int length;
  int is_printed;
};

static __attribute__((noinline)) void record(struct rows *rows, const char *call, double result) {
  *rows->next = result;
  rows->next += rows->length;
  if (rows->is_printed) {
    printf("%s\n", call);
  }
}

PTXRT_KERNEL void sweep(const double *operands, double *results) {
  const int self = __nvvm_read_ptx_sreg_ctaid_x() * 128 + __nvvm_read_ptx_sreg_tid_x();
  struct rows rows = {results + self, __nvvm_read_ptx_sreg_nctaid_x() * 128, self == 0};
  const double *const operands_float = operands + 7 * self;
  const double *const operands_double = operands_float + 3;
  const int n = operands_float[6];
  // clang-format off
  BOTH(acos, x) BOTH(acosh, x) BOTH(asin, x) BOTH(asinh, x) BOTH(atan, x) BOTH(atanh, x)
  BOTH(cbrt, x) BOTH(ceil, x) BOTH(cos, x) BOTH(cosh, x) BOTH(cospi, x) BOTH(erf, x) BOTH(erfc, x)
  BOTH(exp, x) BOTH(exp10, x) BOTH(exp2, x) BOTH(expm1, x) BOTH(fabs, x) BOTH(floor, x)
  BOTH(lgamma, x) BOTH(log, x) BOTH(log10, x) BOTH(log1p, x) BOTH(log2, x) BOTH(logb, x)
  BOTH(nearbyint, x) BOTH(normcdf, x) BOTH(rcbrt, x) BOTH(rint, x) BOTH(round, x)
  BOTH(roundeven, x) BOTH(rsqrt, x) BOTH(sin, x) BOTH(sinh, x) BOTH(sinpi, x) BOTH(sqrt, x)
  BOTH(tan, x) BOTH(tanh, x) BOTH(tgamma, x) BOTH(trunc, x) BOTH(ilogb, x) BOTH(llrint, x)
  BOTH(llround, x) BOTH(lrint, x) BOTH(lround, x) BOTH(atan2, x, y) BOTH(copysign, x, y)
  BOTH(fdim, x, y) BOTH(fmax, x, y) BOTH(fmin, x, y) BOTH(fmod, x, y) BOTH(hypot, x, y)
  BOTH(nextafter, x, y) BOTH(pow, x, y) BOTH(remainder, x, y)
  BOTH(fma, x, y, z) BOTH(ldexp, x, n) BOTH(scalbn, x, n) BOTH(scalbln, x, n)
  ROW(float, nexttowardf(x, operands_double[1])) ROW(double, nexttoward(x, y))
  BOTH(frexp, x, &whole) OUTPUT(frexp, whole, x, &whole)
  BOTH(modf, x, &first) OUTPUT(modf, first, x, &first)
  BOTH(remquo, x, y, &whole) OUTPUT(remquo, whole, x, y, &whole)
  OUTPUT(sincos, first, x, &first, &second) OUTPUT(sincos, second, x, &first, &second)
  OUTPUT(sincospi, first, x, &first, &second) OUTPUT(sincospi, second, x, &first, &second)
  // clang-format on
}
