// The exponential, trigonometric and hyperbolic functions, and roots. Each comes from the better
// library, with a correction where that is outside CUDA's error bound or C's special values.
#pragma once

#include "exact.hpp"

namespace ptxrt::math {

using libclc::acos;
using libclc::acosh;
using libclc::atan2;
using libclc::cbrt;
using libclc::exp10;
using libclc::hypot;
using libclc::log10;
using libclc::log1p;
using libclc::log2;

/// libclc's gives zero for a denormal result. Adding 37 is exact here, and of the integers that
/// would serve it has the exponential that is nearest to a float.
inline float exp(float x) {
  const bool is_denormal = x < -0x1.5d589ep6F;
  return libclc::exp(is_denormal ? x + 37 : x) * (is_denormal ? 0x1.898472p-54F : 1);
}
/// PTX bounds this instruction's error as CUDA bounds the function's. Its intrinsic was renamed.
inline float exp2(float x) {
  asm("ex2.approx.f32 %0, %0;" : "+f"(x));
  return x;
}
inline float log(float x) { return libclc::log(x); }

/// A third of libclc's function tests for special operands. The optimiser drops most of that if it
/// knows that both are finite and that the base is positive.
inline float pow(float x, float y) {
  const auto bits = [](float operand) { return __builtin_bit_cast(unsigned, operand); };
  const auto finite_size = [&](float operand, unsigned least) {
    const unsigned size = __builtin_elementwise_min(bits(fabs(operand)), bits(__FLT_MAX__));
    return __builtin_bit_cast(float, __builtin_elementwise_max(size, least));
  };
  const float exponent = copysign(finite_size(y, 0), y);
  const unsigned exponent_bits = bits(exponent);
  __builtin_assume(exponent_bits != 0x7f800000);
  __builtin_assume(exponent_bits != 0xff800000);
  const float usual = libclc::pow(finite_size(x, 1), exponent);

  const float limit = (x == 0) == (y < 0) ? infinity<float> : 0;
  const float real = x < 0 && y != trunc(y) ? not_a_number<float> : usual;
  const float size = x == 0 || is_infinite(x) ? limit : real;
  const bool is_odd = fabs(fma(trunc(y / 2), -2.0F, y)) == 1;
  const float number = is_odd ? copysign(size, x) : size;
  const float result = __builtin_isunordered(x, y) ? not_a_number<float> : number;
  return y == 0 || x == 1 ? 1 : result;
}

inline double exp(double x) { return newlib_exp(x); }
inline double exp2(double x) { return libclc::exp2(x); }
inline double log(double x) { return newlib_log(x); }
inline double pow(double x, double y) { return newlib_pow(x, y); }

// libclc loses the sign of a zero in these.
template <class T> T asin(T x) { return copysign(libclc::asin(x), x); }
template <class T> T asinh(T x) { return copysign(libclc::asinh(x), x); }
template <class T> T atan(T x) { return copysign(libclc::atan(x), x); }
template <class T> T atanh(T x) { return copysign(libclc::atanh(x), x); }
template <class T> T expm1(T x) { return copysign(libclc::expm1(x), x); }
template <class T> T tanh(T x) { return copysign(libclc::tanh(x), x); }

/// libclc reduces a double angle by two methods, and then selects by `limit`. The optimiser keeps
/// one method in each of these two calls, so that the usual angles skip the long one.
template <class Function> double reduced_once(double x, double limit, Function function) {
  if (fabs(x) < limit) {
    [[clang::nomerge]] return function(x);
  }
  [[clang::nomerge]] return function(x);
}
inline double sin(double x) {
  return x == 0 ? x : reduced_once<double(double)>(x, 0x1p47, libclc::sin);
}
inline double cos(double x) { return reduced_once<double(double)>(x, 0x1p47, libclc::cos); }
inline double tan(double x) {
  return x == 0 ? x : reduced_once<double(double)>(x, 0x1p30, libclc::tan);
}
inline void sincos(double x, double *sine, double *cosine) {
  const double result =
      reduced_once(x, 0x1p47, [&](double angle) { return libclc::sincos(angle, cosine); });
  *sine = x == 0 ? x : result;
}

/// For huge angles, newlib's code is half as long as libclc's. It uses doubles, which are slow on
/// some GPUs, so it gets no others. libclc makes the same test, so the optimiser drops its branch.
inline bool is_usual_angle(float x) { return fabs(x) < 0x1p23F; }
inline float sin(float x) {
  return is_usual_angle(x) ? libclc::sin(x) : newlib_huge_sine(x, x < 0 ? 2 : 0);
}
inline float cos(float x) { return is_usual_angle(x) ? libclc::cos(x) : newlib_huge_sine(x, 1); }
inline float tan(float x) { return x == 0 ? x : libclc::tan(x); }
inline void sincos(float x, float *sine, float *cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

// libclc indexes a table by the operand, out of bounds if that is huge or a NaN.
template <class T> T sinh(T x) { return fabs(x) < 1000 ? libclc::sinh(x) : x * infinity<T>; }
template <class T> T cosh(T x) { return fabs(x) < 1000 ? libclc::cosh(x) : fabs(x) * infinity<T>; }

// Always in double, because libclc's floats are 2 ulp off, and CUDA allows 1.
template <class T> T sinpi(T x) {
  const double result = libclc::sinpi(double{x});
  return result == 0 ? copysign(T(0), x) : static_cast<T>(result);
}
template <class T> T cospi(T x) {
  const double result = libclc::cospi(double{x});
  return result == 0 ? 0 : static_cast<T>(result);
}
template <class T> void sincospi(T x, T *sine, T *cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

inline float rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
template <class T> T rcbrt(T x) { return static_cast<T>(1 / cbrt(double{x})); }

} // namespace ptxrt::math
