/* <math.h> for the device. A long double is a double there, and no function sets errno. */
#ifndef PTXRT_LIBC_MATH_H
#define PTXRT_LIBC_MATH_H

typedef float float_t;
typedef double double_t;

#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALL __builtin_huge_vall()
/* From C23 on, <float.h> has these too. */
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN (-__INT_MAX__ - 1)
#define FP_FAST_FMAF 1
#define FP_FAST_FMA 1
#define FP_FAST_FMAL 1
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0

#if !defined(__STRICT_ANSI__) || defined(__cplusplus) || defined(_GNU_SOURCE) ||                   \
    defined(_XOPEN_SOURCE) || defined(_DEFAULT_SOURCE)
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

#ifdef __cplusplus
extern "C" {
#endif

/* PTX has instructions for these, which the compiler uses. */
#define PTXRT_UNARY(name)                                                                          \
  float name##f(float);                                                                            \
  double name(double);                                                                             \
  long double name##l(long double);
#define PTXRT_BINARY(name)                                                                         \
  float name##f(float, float);                                                                     \
  double name(double, double);                                                                     \
  long double name##l(long double, long double);
PTXRT_UNARY(ceil)
PTXRT_UNARY(fabs)
PTXRT_UNARY(floor)
PTXRT_UNARY(nearbyint)
PTXRT_UNARY(rint)
PTXRT_UNARY(round)
PTXRT_UNARY(sqrt)
PTXRT_UNARY(trunc)
PTXRT_BINARY(copysign)
PTXRT_BINARY(fmax)
PTXRT_BINARY(fmin)
#undef PTXRT_UNARY
#undef PTXRT_BINARY
float fmaf(float, float, float);
double fma(double, double, double);
long double fmal(long double, long double, long double);

/* A label makes clang call the function. Otherwise it would emit an intrinsic such as llvm.sin,
 * which the back end cannot compile unless ptxrt lowers it first. */
#define PTXRT_UNARY(name)                                                                          \
  float name##f(float) __asm__(#name "f");                                                         \
  double name(double) __asm__(#name);                                                              \
  long double name##l(long double) __asm__(#name "l");
#define PTXRT_BINARY(name)                                                                         \
  float name##f(float, float) __asm__(#name "f");                                                  \
  double name(double, double) __asm__(#name);                                                      \
  long double name##l(long double, long double) __asm__(#name "l");
PTXRT_UNARY(acos)
PTXRT_UNARY(acosh)
PTXRT_UNARY(asin)
PTXRT_UNARY(asinh)
PTXRT_UNARY(atan)
PTXRT_UNARY(atanh)
PTXRT_UNARY(cbrt)
PTXRT_UNARY(cos)
PTXRT_UNARY(cosh)
PTXRT_UNARY(erf)
PTXRT_UNARY(erfc)
PTXRT_UNARY(exp)
PTXRT_UNARY(exp2)
PTXRT_UNARY(expm1)
PTXRT_UNARY(lgamma)
PTXRT_UNARY(log)
PTXRT_UNARY(log10)
PTXRT_UNARY(log1p)
PTXRT_UNARY(log2)
PTXRT_UNARY(logb)
PTXRT_UNARY(sin)
PTXRT_UNARY(sinh)
PTXRT_UNARY(tan)
PTXRT_UNARY(tanh)
PTXRT_UNARY(tgamma)
PTXRT_BINARY(atan2)
PTXRT_BINARY(fdim)
PTXRT_BINARY(fmod)
PTXRT_BINARY(hypot)
PTXRT_BINARY(nextafter)
PTXRT_BINARY(pow)
PTXRT_BINARY(remainder)

float frexpf(float, int *) __asm__("frexpf");
double frexp(double, int *) __asm__("frexp");
long double frexpl(long double, int *) __asm__("frexpl");
int ilogbf(float);
int ilogb(double);
int ilogbl(long double);
float ldexpf(float, int) __asm__("ldexpf");
double ldexp(double, int) __asm__("ldexp");
long double ldexpl(long double, int) __asm__("ldexpl");
long long llrintf(float) __asm__("llrintf");
long long llrint(double) __asm__("llrint");
long long llrintl(long double) __asm__("llrintl");
long long llroundf(float) __asm__("llroundf");
long long llround(double) __asm__("llround");
long long llroundl(long double) __asm__("llroundl");
long lrintf(float) __asm__("lrintf");
long lrint(double) __asm__("lrint");
long lrintl(long double) __asm__("lrintl");
long lroundf(float) __asm__("lroundf");
long lround(double) __asm__("lround");
long lroundl(long double) __asm__("lroundl");
float modff(float, float *) __asm__("modff");
double modf(double, double *) __asm__("modf");
long double modfl(long double, long double *) __asm__("modfl");
float nanf(const char *);
double nan(const char *);
long double nanl(const char *);
float nexttowardf(float, long double);
double nexttoward(double, long double);
long double nexttowardl(long double, long double);
float remquof(float, float, int *);
double remquo(double, double, int *);
long double remquol(long double, long double, int *);
float scalblnf(float, long);
double scalbln(double, long);
long double scalblnl(long double, long);
float scalbnf(float, int);
double scalbn(double, int);
long double scalbnl(long double, int);

/* These are not C99's, so an older program may use the names for its own functions. */
#if defined(_GNU_SOURCE) || defined(__cplusplus) || __STDC_VERSION__ >= 202311L
PTXRT_UNARY(cospi)
PTXRT_UNARY(exp10)
PTXRT_UNARY(normcdf)
PTXRT_UNARY(rcbrt)
PTXRT_UNARY(roundeven)
PTXRT_UNARY(rsqrt)
PTXRT_UNARY(sinpi)
void sincosf(float, float *, float *) __asm__("sincosf");
void sincos(double, double *, double *) __asm__("sincos");
void sincosl(long double, long double *, long double *) __asm__("sincosl");
void sincospif(float, float *, float *);
void sincospi(double, double *, double *);
void sincospil(long double, long double *, long double *);
#endif
#undef PTXRT_UNARY
#undef PTXRT_BINARY

#ifdef __cplusplus
}
#endif

#endif
