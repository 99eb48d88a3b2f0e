// Complex products, quotients and functions agree with the host's, also for infinities, on the
// branch cuts, and where a plain formula would overflow. <tgmath.h> picks each function.
// RUN: %python %S/Inputs/sweep.py operands %t.in --count 1024
// RUN: %run %kernel --grid 8 --block 128 --arg file:%t.in --arg zeros:f64:86016 --dump 1=%t.out \
// RUN:   > %t.calls
// RUN: %python %S/Inputs/check_complex.py %t.in %t.out %t.calls
#include <assert.h>
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <tgmath.h>

enum { count = 1024 };

float __powisf2(float, int);
double __powidf2(double, int);

#define BOTH(name, expression)                                                                     \
  {                                                                                                \
    const float complex z = CMPLXF(first[0], first[1]), w = CMPLXF(second[0], second[1]);          \
    record(self, &results, "float " name, expression);                                             \
  }                                                                                                \
  {                                                                                                \
    const double complex z = CMPLX(first[3], first[4]), w = CMPLX(second[3], second[4]);           \
    record(self, &results, "double " name, expression);                                            \
  }
#define UNARY(name) BOTH("c" #name, name(z))

static __attribute__((noinline)) void record(int self, double complex **row, const char *call,
                                             double complex result) {
  (*row)[self] = result;
  *row += count;
  if (self == 0) {
    printf("%s\n", call);
  }
}

PTXRT_KERNEL void sweep(const double *operands, void *buffer) {
  const int self = __nvvm_read_ptx_sreg_ctaid_x() * 128 + __nvvm_read_ptx_sreg_tid_x();
  const double *const first = operands + 7 * self;
  const double *const second = operands + 7 * (self * 37 % count);
  double complex *results = buffer;
  // clang-format off
  BOTH("mul", z * w) BOTH("div", z / w) BOTH("cpow", pow(z, w)) BOTH("conj", conj(z))
  BOTH("cproj", cproj(z)) BOTH("polar", CMPLX(fabs(z), carg(z)))
  UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cos) UNARY(cosh)
  UNARY(exp) UNARY(log) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tan) UNARY(tanh)
      // clang-format on

      assert(fegetround() == FE_TONEAREST && fesetround(FE_TONEAREST) == 0 && fesetround(1) != 0);
  assert(LDBL_MAX == DBL_MAX && fabs(3 + 4.0L * I) == 5 && sqrt(6.25L) == 2.5);
  assert(__powidf2(-2, self % 2 * 2 + 9) == (self % 2 ? -2048 : -512));
  assert(__powisf2(2, -3) == 0.125F && __powisf2(-1, INT_MIN) == 1 && __powidf2(NAN, 0) == 1);
}
