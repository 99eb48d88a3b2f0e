// The products and quotients that compilers call. They follow C's Annex G: a number with an
// infinite part is an infinity, even if its other part is a NaN.
#pragma once

#include "classify.hpp"
#include "imports.hpp"

namespace ptxrt::math {

template <class T> struct complex {
  T real;
  T imag;
};

inline _Complex float to_c(complex<float> z) { return __builtin_complex(z.real, z.imag); }
inline _Complex double to_c(complex<double> z) { return __builtin_complex(z.real, z.imag); }

template <class T> bool is_infinite(complex<T> z) {
  return is_infinite(z.real) || is_infinite(z.imag);
}
template <class T> bool is_finite(complex<T> z) { return is_finite(z.real) && is_finite(z.imag); }
template <class T> bool is_nan(complex<T> z) { return is_nan(z.real) && is_nan(z.imag); }

template <class T> complex<T> conj(complex<T> z) { return {z.real, -z.imag}; }
template <class T> complex<T> scaled(complex<T> z, T factor) {
  return {z.real * factor, z.imag * factor};
}

template <class T> complex<T> plain_product(complex<T> z, complex<T> w) {
  return {z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real};
}

/// A finite number that points the same way, with zero for a NaN.
template <class T> complex<T> direction(complex<T> z) {
  const auto part = [&](T x) {
    return is_infinite(z) || is_nan(x) ? copysign(T(is_infinite(x)), x) : x;
  };
  return {part(z.real), part(z.imag)};
}

template <class T> complex<T> multiply(complex<T> z, complex<T> w) {
  const complex<T> product = plain_product(z, w);
  if (!is_nan(product)) {
    return product;
  }
  const bool overflows = is_infinite(z.real * w.real) || is_infinite(z.imag * w.imag) ||
                         is_infinite(z.real * w.imag) || is_infinite(z.imag * w.real);
  return is_infinite(z) || is_infinite(w) || overflows
             ? scaled(plain_product(direction(z), direction(w)), infinity<T>)
             : product;
}

template <class T> T larger_part(complex<T> z) { return fmax(fabs(z.real), fabs(z.imag)); }

template <class T> complex<T> plain_quotient(complex<T> z, complex<T> w) {
  const complex<T> product = plain_product(z, conj(w));
  const T norm = w.real * w.real + w.imag * w.imag;
  return {product.real / norm, product.imag / norm};
}

template <class T> complex<T> ldexp(complex<T> z, int exponent) {
  return {ldexp(z.real, exponent), ldexp(z.imag, exponent)};
}

template <class T> complex<T> divide(complex<T> z, complex<T> w) {
  if (w.real == 0 && w.imag == 0) {
    return scaled(z, copysign(infinity<T>, w.real));
  }
  if (is_infinite(z) && is_finite(w)) {
    return scaled(plain_product(direction(z), conj(w)), infinity<T>);
  }
  if (is_infinite(w) && is_finite(z)) {
    // Halving keeps the sums finite.
    return scaled(plain_product(scaled(z, T(0.5)), conj(direction(w))), T(0));
  }
  // Move the divisor to 1, and the dividend as high as the sums allow, which keeps its smaller
  // part.
  constexpr int top = (sizeof(T) == 4 ? __FLT_MAX_EXP__ : __DBL_MAX_EXP__) - 4;
  int z_exponent = 0;
  int w_exponent = 0;
  frexp(larger_part(z), &z_exponent);
  frexp(larger_part(w), &w_exponent);
  return ldexp(plain_quotient(ldexp(z, top - z_exponent), ldexp(w, -w_exponent)),
               z_exponent - top - w_exponent);
}

} // namespace ptxrt::math
