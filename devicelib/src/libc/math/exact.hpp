// The functions whose results are exact or correctly rounded: rounding, remainders, and access to a
// number's parts. T is float or double.
#pragma once

#include "classify.hpp"
#include "sources.hpp"

namespace ptxrt::math {

template <class T> T fabs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T fma(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }
template <class T> T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }
template <class T> T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }
template <class T> T fdim(T x, T y) { return x <= y ? 0 : x - y; }

template <class T> T ceil(T x) { return __builtin_elementwise_ceil(x); }
template <class T> T floor(T x) { return __builtin_elementwise_floor(x); }
template <class T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T rint(T x) { return __builtin_elementwise_rint(x); }
template <class T> T nearbyint(T x) { return rint(x); }
template <class T> T roundeven(T x) { return rint(x); }
/// The back end's own lowering of llvm.round has varied between releases.
template <class T> T round(T x) {
  const T whole = trunc(x);
  return fabs(x - whole) >= T(0.5) ? whole + copysign(T(1), x) : whole;
}

// These saturate, as CUDA's do. A cast would be undefined out of range.
inline long long llrint(float x) { return __nvvm_f2ll_rn(x); }
inline long long llrint(double x) { return __nvvm_d2ll_rn(x); }
template <class T> long lrint(T x) { return llrint(x); }
template <class T> long long llround(T x) { return llrint(round(x)); }
template <class T> long lround(T x) { return llround(x); }

/// C leaves the meaning of the payload to the library, and the device's NaNs carry none.
inline float nan(const char * /*payload*/) { return not_a_number<float>; }

using libclc::frexp;
using libclc::logb;
using libclc::nextafter;

/// A NaN gives INT_MIN, as in CUDA and glibc.
template <class T> int ilogb(T x) { return is_nan(x) ? -__INT_MAX__ - 1 : libclc::ilogb(x); }

/// For an exponent in the normal range.
template <class T> T power_of_two(int exponent) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return __builtin_bit_cast(float, (exponent + 127) << 23);
  } else {
    return __builtin_bit_cast(double, (exponent + 1023L) << 52);
  }
}

/// Both libraries round denormal results wrongly. Here only the last product can round.
template <class T> T scalbln(T x, long exponent) {
  const auto clamp = [](auto value, int limit) -> int {
    return value > limit ? limit : value < -limit ? -limit : value;
  };
  int own = 0;
  const T fraction = frexp(x, &own);
  const int total = clamp(clamp(exponent, 4096) + own, sizeof(T) == sizeof(float) ? 200 : 2000);
  return fraction * power_of_two<T>(total / 2) * power_of_two<T>(total - total / 2);
}
template <class T> T scalbn(T x, int exponent) { return scalbln(x, exponent); }
template <class T> T ldexp(T x, int exponent) { return scalbln(x, exponent); }

template <class T> T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(is_infinite(x) ? 0 : x - *whole, x);
}

template <class T> T nexttoward(T x, long double target) {
  if (x == target || is_nan(target)) {
    return static_cast<T>(target);
  }
  return nextafter(x, x < target ? infinity<T> : -infinity<T>);
}

inline float fmod(float x, float y) { return newlib_fmodf(x, y); }
inline double fmod(double x, double y) { return newlib_fmod(x, y); }

/// Gives the three low bits of the quotient, as C requires and CUDA does. Both libraries get
/// denormals wrong here. Every subtraction is exact, and a multiple that overflows is too large
/// anyway.
template <class T> T remquo(T x, T y, int *quotient) {
  const T divisor = fabs(y);
  T rest = fmod(fabs(x), 8 * divisor);
  int bits = 0;
  for (int bit = 4; bit > 0; bit /= 2) {
    if (rest >= bit * divisor) {
      rest -= bit * divisor;
      bits += bit;
    }
  }
  const T gap = divisor - rest;
  if (rest > gap || (rest == gap && bits % 2 == 1)) {
    rest = -gap;
    bits = (bits + 1) % 8;
  }
  *quotient = is_negative(x) == is_negative(y) ? bits : -bits;
  return is_negative(x) ? -rest : rest;
}

template <class T> T remainder(T x, T y) {
  int quotient = 0;
  return remquo(x, y, &quotient);
}

} // namespace ptxrt::math
