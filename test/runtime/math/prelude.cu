// The prelude has all of C99's <math.h> with <cmath>'s overloads. test/headers/math.test also
// builds this with that header. The expected values are Python's.
// RUN: %run %kernel | FileCheck %s --match-full-lines
#ifdef WITH_CMATH
#include <cmath>
#include <complex>
#define STD std::
#else
#define STD
#endif

__device__ volatile double half = 0.5, three = 3;
__device__ volatile int two = 2;

// Prints the function of a double, if every other form agrees and has the right type.
#define UNARY(name, x)                                                                             \
  static_assert(sizeof STD name(1.0F) == 4 && sizeof STD name(1) == 8 && sizeof name##f(1) == 4);  \
  show(#name, STD name(x), name##f(x), STD name(float(x)), name##l(x), STD name(two) - name(2.0));
#define BINARY(name)                                                                               \
  static_assert(sizeof STD name(1.0F, 1.0F) == 4 && sizeof STD name(1.0F, 1.0) == 8);              \
  show(#name, STD name(three, 1.75), name##f(three, 1.75F), STD name(float(three), 1.75F),         \
       name##l(three, 1.75), STD name(two, 1.75F) - name(2.0, 1.75));

__device__ __attribute__((noinline)) void show(const char *name, double value, float single,
                                               float overload, double extended, double of_integer) {
  const bool agrees = fabs(single - value) < 1e-5 && overload == single && extended == value;
  printf("%s %.6f%s\n", name, value, agrees && !islessgreater(of_integer, 0.0) ? "" : " WRONG");
}

PTXRT_KERNEL void names() {
  const double x = half;
  // clang-format off
  UNARY(acos, x)          // CHECK: acos 1.047198
  UNARY(acosh, three)     // CHECK: acosh 1.762747
  UNARY(asin, x)          // CHECK: asin 0.523599
  UNARY(asinh, x)         // CHECK: asinh 0.481212
  UNARY(atan, x)          // CHECK: atan 0.463648
  UNARY(atanh, x)         // CHECK: atanh 0.549306
  UNARY(cbrt, x)          // CHECK: cbrt 0.793701
  UNARY(ceil, x)          // CHECK: ceil 1.000000
  UNARY(cos, x)           // CHECK: cos 0.877583
  UNARY(cosh, x)          // CHECK: cosh 1.127626
  UNARY(erf, x)           // CHECK: erf 0.520500
  UNARY(erfc, x)          // CHECK: erfc 0.479500
  UNARY(exp, x)           // CHECK: exp 1.648721
  UNARY(exp2, x)          // CHECK: exp2 1.414214
  UNARY(expm1, x)         // CHECK: expm1 0.648721
  UNARY(fabs, x)          // CHECK: fabs 0.500000
  UNARY(floor, x)         // CHECK: floor 0.000000
  UNARY(lgamma, x)        // CHECK: lgamma 0.572365
  UNARY(log, x)           // CHECK: log -0.693147
  UNARY(log10, x)         // CHECK: log10 -0.301030
  UNARY(log1p, x)         // CHECK: log1p 0.405465
  UNARY(log2, x)          // CHECK: log2 -1.000000
  UNARY(logb, x)          // CHECK: logb -1.000000
  UNARY(nearbyint, x)     // CHECK: nearbyint 0.000000
  UNARY(rint, x)          // CHECK: rint 0.000000
  UNARY(round, x)         // CHECK: round 1.000000
  UNARY(sin, x)           // CHECK: sin 0.479426
  UNARY(sinh, x)          // CHECK: sinh 0.521095
  UNARY(sqrt, x)          // CHECK: sqrt 0.707107
  UNARY(tan, x)           // CHECK: tan 0.546302
  UNARY(tanh, x)          // CHECK: tanh 0.462117
  UNARY(tgamma, x)        // CHECK: tgamma 1.772454
  UNARY(trunc, x)         // CHECK: trunc 0.000000
  BINARY(atan2)           // CHECK: atan2 1.042722
  BINARY(copysign)        // CHECK: copysign 3.000000
  BINARY(fdim)            // CHECK: fdim 1.250000
  BINARY(fmax)            // CHECK: fmax 3.000000
  BINARY(fmin)            // CHECK: fmin 1.750000
  BINARY(fmod)            // CHECK: fmod 1.250000
  BINARY(hypot)           // CHECK: hypot 3.473111
  BINARY(nextafter)       // CHECK: nextafter 3.000000
  BINARY(pow)             // CHECK: pow 6.838521
  BINARY(remainder)       // CHECK: remainder -0.500000
  // clang-format on

  int exponent = 0, quotient = 0;
  float whole = 0, sine = 0, cosine = 0;
  const float fraction = STD frexp(12.0F, &exponent);
  const float part = STD modf(-2.5F, &whole);
  const double rest = STD remquo(7, two, &quotient);
  printf("%g %d, %g %g, %g %d\n", fraction, exponent, part, whole, rest, quotient);
  // CHECK: 0.75 4, -0.5 -2, -1 4
  printf("%g %g %g %d %ld %lld %ld %a\n", STD ldexp(1, two), scalbnf(3, two), STD scalbln(x, 3),
         STD ilogb(float(x)), STD lround(2 + x), STD llrint(2 + x), STD lround(float(-x)),
         STD nexttoward(1.0F, three));
  // CHECK: 4 12 4 -1 3 2 -1 0x1.000002p+0
  printf("%d %d %d %d %d %d\n", STD isnan(nanf("")), STD isinf(INFINITY), STD isfinite(two),
         STD signbit(-x), STD isless(1.0F, three), STD isunordered(x, NAN));
  // CHECK: 1 1 1 1 1 1

  sincospif(x, &sine, &cosine);
  float (*const pointers[])(float) = {expf, log};
  printf("%g %g %.4f %.4f %.4f %.4f %.4f\n", sine, cosine, exp10(x), rsqrt(x), normcdff(x),
         pointers[two - 2](x), cos(M_PI * x * 2));
  // CHECK: 1 0 3.1623 1.4142 0.6915 1.6487 -1.0000
  __sincosf(x, &sine, &cosine);
  printf("%.3f %.3f %.3f %.3f %.3f %.3f %.3f\n", sine, cosine, __tanf(x), __log2f(x), __log10f(x),
         __exp10f(x), __powf(three, x));
  // CHECK: 0.479 0.878 0.546 -1.000 -0.301 3.162 1.732
  printf("%.9f %.9f %.9f %.17f %g\n", __fdiv_rd(1, three), __fdiv_ru(1, three),
         __fadd_rz(1, -1e-9F), __dsqrt_rd(two), __fsub_rn(__fmul_rn(x, 3), 1));
  // CHECK: 0.333333313 0.333333343 0.999999940 1.41421356237309492 0.5

  // The optimiser sees these operands, which are too large for the tables that they index.
  printf("%g %g %g %g %g %g %d\n", exp10(1e300), exp2(-1e300), expm1f(1e30F), erfc(1e300),
         sinh(-1e300), powf(3, 1e30F), isnan(cosh(double(NAN))));
  // CHECK: inf 0 inf 0 -inf inf 1

#ifdef WITH_CMATH
  const std::complex<double> z(three, 4);
  assert(abs(z * z / z - z) < 1e-14 && abs(exp(log(z)) - z) < 1e-14);
  assert(abs(sqrt(std::complex<float>(z)) - std::complex<float>(2, 1)) < 1e-6F);
  assert(std::fpclassify(x) == FP_NORMAL);
#endif
}
