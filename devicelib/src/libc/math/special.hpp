// The error and gamma functions. The floats are computed in double, except for erf: both libraries'
// are far outside CUDA's bounds.
#pragma once

#include "elementary.hpp"

namespace ptxrt::math {

template <class T> T erf(T x) { return copysign(libclc::erf(x), x); }
template <class T> T erfc(T x) { return static_cast<T>(libclc::erfc(double{x})); }

template <class T> T normcdf(T x) {
  // In the tail, erfc magnifies the rounding of its operand, by a factor that its derivative gives.
  constexpr double scale = -0x1.6a09e667f3bcdp-1; // -1 / sqrt(2)
  constexpr double scale_error = 0x1.bdd3413b26456p-55;
  const double scaled = x * scale;
  const double error = fma<double>(x, scale_error, fma<double>(x, scale, -scaled));
  const double result = erfc(scaled) / 2;
  return static_cast<T>(scaled > 1 && result > 0 ? fma(result, -2 * scaled * error, result)
                                                 : result);
}

/// A product with twice a double's precision.
struct long_product {
  double high;
  double low = 0;

  void multiply(double factor) {
    const double rounded = __nvvm_mul_rn_d(high, factor);
    low = fma(low, factor, fma(high, factor, -rounded));
    high = rounded;
  }
};

/// x (x + 1) ... (x + last), times `scale`. The factors are exact if they shrink.
inline long_product rising_product(double x, int last, double scale) {
  long_product product = {.high = scale};
  for (int step = 0; step <= last; ++step) {
    product.multiply(x + step);
  }
  return product;
}

inline double plain_lgamma(double x) {
  int sign = 0;
  return newlib_lgamma_r(x, &sign);
}

/// Between the first poles, newlib's reflection formula reaches CUDA's bound. The recurrence of
/// tgamma, below, cancels less.
inline double lgamma(double x) {
  const bool recurs = x < -0.5 && x > -2.5 && x != rint(x);
  const double result = plain_lgamma(recurs ? 1 + (x - rint(x)) : x);
  if (!recurs) {
    return result;
  }
  const long_product product = rising_product(x, static_cast<int>(-rint(x)), 1.0);
  return result - product.low / product.high - log(fabs(product.high));
}

inline float lgamma(float x) { return static_cast<float>(plain_lgamma(x)); }

/// Both libraries compute exp(lgamma(x)), which is hundreds of ulp off once lgamma is large. So we
/// use that only near 1, and get there by gamma(x + 1) = x gamma(x), whose factors are exact.
inline double tgamma(double x) {
  if (x == 0 || !(x < 172)) {
    return copysign(infinity<double>, x) + x;
  }
  if (x < 0 && x == floor(x)) {
    return not_a_number<double>;
  }
  if (x < -190) {
    // Gamma is negative from -1 to 0, from -3 to -2, and so on.
    return trunc(x / 2) == trunc(x) / 2 ? -0.0 : 0.0;
  }
  const int steps = static_cast<int>(rint(x));
  const double near_one = exp(plain_lgamma(1 + (x - steps)));
  // The scale keeps the product finite where the result is tiny, or barely overflows.
  const double scale = fabs(x) > 100 ? 0x1p-256 : 1;
  if (steps > 0) {
    const long_product product = rising_product(1 - x, steps - 2, scale);
    return fabs(fma(product.high, near_one, product.low * near_one)) / scale;
  }
  const long_product product = rising_product(x, -steps, scale);
  return near_one / (product.high + product.low) * scale;
}

inline float tgamma(float x) { return static_cast<float>(tgamma(double{x})); }

} // namespace ptxrt::math
