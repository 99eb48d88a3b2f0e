// The maths functions that are in the device library, with <cmath>'s overloads.
//
// A program may define any of these names itself, so they yield in overload resolution. All are
// templates, which lose to a plain function and clash with none. An overloaded name has a parameter
// pack, which loses to another template, and takes integers by a conversion, which loses to any
// other. Most have a label and no body, because every compilation parses them.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>

namespace ptxrt::prelude {
template <class Result, class Wanted, class... Given> struct if_same {};
template <class Result, class Wanted> struct if_same<Result, Wanted, Wanted> {
  using type = Result;
};

/// An integer, or one of mixed operands, which <cmath> computes as doubles.
struct promoted {
  template <class T, class = char[__is_convertible(T, double)]>
  PTXRT_INTRINSIC promoted(T operand) : value(operand) {}
  double value;
};
} // namespace ptxrt::prelude

// The last arguments of these two are the parameters. In the second, T must be exactly `real`.
#define PTXRT_FORM(result, name, symbol, ...)                                                      \
  template <class = void> __device__ result name(__VA_ARGS__) __asm__("__ptxrt_" #symbol);
#define PTXRT_OVERLOAD(result, name, symbol, real, ...)                                            \
  template <class T, class... None>                                                                \
  __device__ typename ptxrt::prelude::if_same<result, real, T, None...>::type name(                \
      __VA_ARGS__, None...) __asm__("__ptxrt_" #symbol);

#define PTXRT_UNARY(name)                                                                          \
  PTXRT_FORM(float, name##f, name##f, float)                                                       \
  PTXRT_OVERLOAD(float, name, name##f, float, T)                                                   \
  PTXRT_OVERLOAD(double, name, name, double, T)                                                    \
  template <class T = double> PTXRT_INTRINSIC T name(ptxrt::prelude::promoted x) {                 \
    return name(T(x.value));                                                                       \
  }
PTXRT_UNARY(acos)
PTXRT_UNARY(acosh)
PTXRT_UNARY(asin)
PTXRT_UNARY(asinh)
PTXRT_UNARY(atan)
PTXRT_UNARY(atanh)
PTXRT_UNARY(cbrt)
PTXRT_UNARY(cos)
PTXRT_UNARY(cosh)
PTXRT_UNARY(cospi)
PTXRT_UNARY(erf)
PTXRT_UNARY(erfc)
PTXRT_UNARY(exp)
PTXRT_UNARY(exp10)
PTXRT_UNARY(exp2)
PTXRT_UNARY(expm1)
PTXRT_UNARY(lgamma)
PTXRT_UNARY(log)
PTXRT_UNARY(log10)
PTXRT_UNARY(log1p)
PTXRT_UNARY(log2)
PTXRT_UNARY(logb)
PTXRT_UNARY(nearbyint)
PTXRT_UNARY(normcdf)
PTXRT_UNARY(rcbrt)
PTXRT_UNARY(sin)
PTXRT_UNARY(sinh)
PTXRT_UNARY(sinpi)
PTXRT_UNARY(tan)
PTXRT_UNARY(tanh)
PTXRT_UNARY(tgamma)
#undef PTXRT_UNARY

#define PTXRT_BINARY(name)                                                                         \
  PTXRT_FORM(float, name##f, name##f, float, float)                                                \
  PTXRT_OVERLOAD(float, name, name##f, float, T, T)                                                \
  PTXRT_OVERLOAD(double, name, name, double, T, T)                                                 \
  template <class T = double>                                                                      \
  PTXRT_INTRINSIC T name(ptxrt::prelude::promoted x, ptxrt::prelude::promoted y) {                 \
    return name(T(x.value), T(y.value));                                                           \
  }
PTXRT_BINARY(atan2)
PTXRT_BINARY(fdim)
PTXRT_BINARY(fmod)
PTXRT_BINARY(hypot)
PTXRT_BINARY(nextafter)
PTXRT_BINARY(pow)
PTXRT_BINARY(remainder)
#undef PTXRT_BINARY

#define PTXRT_MIXED(name, second)                                                                  \
  PTXRT_FORM(float, name##f, name##f, float, second)                                               \
  PTXRT_OVERLOAD(float, name, name##f, float, T, second)                                           \
  PTXRT_OVERLOAD(double, name, name, double, T, second)                                            \
  template <class T = double> PTXRT_INTRINSIC T name(ptxrt::prelude::promoted x, second y) {       \
    return name(T(x.value), y);                                                                    \
  }
PTXRT_MIXED(frexp, int *)
PTXRT_MIXED(ldexp, int)
PTXRT_MIXED(scalbln, long)
PTXRT_MIXED(scalbn, int)
#undef PTXRT_MIXED

#define PTXRT_TO_INTEGER(result, name)                                                             \
  PTXRT_FORM(result, name##f, name##f, float)                                                      \
  PTXRT_OVERLOAD(result, name, name##f, float, T)                                                  \
  PTXRT_OVERLOAD(result, name, name, double, T)                                                    \
  template <class T = double> PTXRT_INTRINSIC result name(ptxrt::prelude::promoted x) {            \
    return name(T(x.value));                                                                       \
  }
PTXRT_TO_INTEGER(int, ilogb)
PTXRT_TO_INTEGER(long long, llrint)
PTXRT_TO_INTEGER(long long, llround)
PTXRT_TO_INTEGER(long, lrint)
PTXRT_TO_INTEGER(long, lround)
#undef PTXRT_TO_INTEGER

PTXRT_FORM(float, modff, modff, float, float *)
PTXRT_FORM(float, modf, modff, float, float *)
PTXRT_FORM(double, modf, modf, double, double *)
PTXRT_FORM(void, sincosf, sincosf, float, float *, float *)
PTXRT_FORM(void, sincos, sincosf, float, float *, float *)
PTXRT_FORM(void, sincos, sincos, double, double *, double *)
PTXRT_FORM(void, sincospif, sincospif, float, float *, float *)
PTXRT_FORM(void, sincospi, sincospif, float, float *, float *)
PTXRT_FORM(void, sincospi, sincospi, double, double *, double *)
PTXRT_FORM(float, remquof, remquof, float, float, int *)
PTXRT_OVERLOAD(float, remquo, remquof, float, T, T, int *)
PTXRT_FORM(double, remquo, remquo, double, double, int *)
PTXRT_FORM(float, nanf, nanf, const char *)
PTXRT_FORM(double, nan, nan, const char *)

// math.h, beside this file, has rsqrtf.
PTXRT_OVERLOAD(float, rsqrt, rsqrtf, float, T)
PTXRT_FORM(double, rsqrt, rsqrt, double)
#undef PTXRT_OVERLOAD
#undef PTXRT_FORM

// The product makes a float of an integer, which the builtins refuse.
#define PTXRT_TEST(name)                                                                           \
  template <class... T>                                                                            \
  PTXRT_INTRINSIC auto name(T... x) -> decltype(bool(__builtin_##name((x * 1.0F)...))) {           \
    return __builtin_##name(decltype(x * 1.0F)(x)...);                                             \
  }
PTXRT_TEST(isfinite)
PTXRT_TEST(isinf)
PTXRT_TEST(isnan)
PTXRT_TEST(isnormal)
PTXRT_TEST(signbit)
PTXRT_TEST(isgreater)
PTXRT_TEST(isgreaterequal)
PTXRT_TEST(isless)
PTXRT_TEST(islessequal)
PTXRT_TEST(islessgreater)
PTXRT_TEST(isunordered)
#undef PTXRT_TEST

// Constants, so that a program's or <math.h>'s macros of these names draw no warning.
#ifndef INFINITY
constexpr float INFINITY = __builtin_inff();
#endif
#ifndef NAN
constexpr float NAN = __builtin_nanf("");
#endif
#ifndef HUGE_VALF
constexpr float HUGE_VALF = __builtin_inff();
#endif
#ifndef HUGE_VAL
constexpr double HUGE_VAL = __builtin_inf();
#endif
#ifndef M_E
constexpr double M_E = 2.71828182845904523536;
#endif
#ifndef M_PI
constexpr double M_PI = 3.14159265358979323846;
#endif

#ifdef __CUDA_ARCH__
// These builtins become `frem`, which the back end gets wrong unless ptxrt lowers it first.
namespace ptxrt::prelude {
__host__ __device__ float exact_fmodf(float, float) __asm__("__ptxrt_fmodf");
__host__ __device__ double exact_fmod(double, double) __asm__("__ptxrt_fmod");
} // namespace ptxrt::prelude
#define __builtin_fmodf(...) ptxrt::prelude::exact_fmodf(__VA_ARGS__)
#define __builtin_fmod(...) ptxrt::prelude::exact_fmod(__VA_ARGS__)
#define __builtin_fmodl(...) static_cast<long double>(__builtin_fmod(__VA_ARGS__))
#endif
