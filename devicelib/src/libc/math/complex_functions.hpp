// The functions of <complex.h>, from the real ones. newlib's are wrong on the branch cuts and on
// the unit circle, and libclc has none. The inverse functions use the formulas of Kahan's "Branch
// Cuts for Complex Elementary Functions", which do not cancel.
#pragma once

#include "complex_arithmetic.hpp"

namespace ptxrt::math {

template <class T> T creal(complex<T> z) { return z.real; }
template <class T> T cimag(complex<T> z) { return z.imag; }
template <class T> T cabs(complex<T> z) { return hypot(z.real, z.imag); }
template <class T> T carg(complex<T> z) { return atan2(z.imag, z.real); }
template <class T> complex<T> cproj(complex<T> z) {
  return is_infinite(z) ? complex<T>{infinity<T>, copysign(T(0), z.imag)} : z;
}

template <class T> complex<T> times_i(complex<T> z) { return {-z.imag, z.real}; }
template <class T> complex<T> over_i(complex<T> z) { return {z.imag, -z.real}; }

/// Squares overflow not far above this, and 1 is negligible beside it.
template <class T> constexpr T huge = sizeof(T) == 4 ? T(0x1p60) : T(0x1p500);
template <class T> constexpr T ln2 = T(0x1.62e42fefa39efp-1);

template <class T> complex<T> csqrt(complex<T> z) {
  if (is_infinite(z.imag) || (z.real == 0 && z.imag == 0)) {
    return {fabs(z.imag), z.imag};
  }
  const T size = larger_part(z);
  const T scale = size > huge<T> ? T(0.25) : size < 1 / huge<T> ? T(0x1p32) : 1;
  const complex<T> w = scaled(z, scale * scale);
  const T larger = sqrt((fabs(w.real) + cabs(w)) / 2) / scale;
  const T smaller = fabs(z.imag) / (2 * larger);
  return z.real >= 0 ? complex<T>{larger, copysign(smaller, z.imag)}
                     : complex<T>{smaller, copysign(larger, z.imag)};
}

template <class T> complex<T> clog(complex<T> z) {
  const T larger = larger_part(z);
  if (larger > T(0.5) && larger < 2 && is_finite(z)) {
    const T smaller = fmin(fabs(z.real), fabs(z.imag));
    return {log1p(fma(smaller, smaller, (larger - 1) * (larger + 1))) / 2, carg(z)};
  }
  const int exponent = larger > huge<T> ? -2 : larger < 1 / huge<T> ? 64 : 0;
  return {log(cabs(ldexp(z, exponent))) - exponent * ln2<T>, carg(z)};
}

/// A product in which an exact zero beats an infinity or a NaN.
template <class T> T product_or_zero(T x, T y) {
  return x == 0 || y == 0 ? copysign(T(0), x) * copysign(T(1), y) : x * y;
}

template <class T> complex<T> rotation(T angle) {
  complex<T> result;
  sincos(angle, &result.imag, &result.real);
  return result;
}

/// exp(x) scale z, which may be finite although exp(x) is not.
template <class T> complex<T> times_exp(complex<T> z, T x, T scale = 1) {
  const bool is_large = x > 80;
  const T first = exp(is_large ? x / 2 : x);
  const T second = (is_large ? first : 1) * scale;
  return {product_or_zero(product_or_zero(z.real, first), second),
          product_or_zero(product_or_zero(z.imag, first), second)};
}

template <class T> complex<T> cexp(complex<T> z) {
  if (z.real == infinity<T> && !is_finite(z.imag)) {
    return {z.real, not_a_number<T>};
  }
  return is_finite(z.imag) || is_infinite(z.real) ? times_exp(rotation(z.imag), z.real)
                                                  : complex<T>{not_a_number<T>, not_a_number<T>};
}

template <class T> complex<T> cpow(complex<T> z, complex<T> w) {
  return w.real == 0 && w.imag == 0 ? complex<T>{1, 0} : cexp(multiply(w, clog(z)));
}

/// cosh(z) if `is_even`, and otherwise sinh(z).
template <class T> complex<T> hyperbolic(complex<T> z, bool is_even) {
  if (is_infinite(z.real) && !is_finite(z.imag)) {
    return {infinity<T>, not_a_number<T>};
  }
  const complex<T> turn = rotation(z.imag);
  if (fabs(z.real) > 80) {
    const T sign = copysign(T(1), z.real);
    return times_exp<T>({turn.real * (is_even ? 1 : sign), turn.imag * (is_even ? sign : 1)},
                        fabs(z.real), 0.5);
  }
  const T even = cosh(z.real);
  const T odd = sinh(z.real);
  return {product_or_zero(is_even ? even : odd, turn.real),
          product_or_zero(is_even ? odd : even, turn.imag)};
}

template <class T> complex<T> ccosh(complex<T> z) { return hyperbolic(z, true); }
template <class T> complex<T> csinh(complex<T> z) { return hyperbolic(z, false); }

template <class T> complex<T> ctanh(complex<T> z) {
  if (fabs(z.real) > 20 && (is_finite(z.imag) || is_infinite(z.real))) {
    const complex<T> turn = rotation(z.imag);
    return {copysign(T(1), z.real),
            product_or_zero(4 * turn.real * turn.imag, exp(-2 * fabs(z.real)))};
  }
  const T tangent = tan(z.imag);
  const T secant_squared = 1 + tangent * tangent;
  const T odd = sinh(z.real);
  const T divisor = 1 + secant_squared * odd * odd;
  return {z.real == 0 ? z.real : secant_squared * sqrt(1 + odd * odd) * odd / divisor,
          z.imag == 0 ? z.imag : tangent / divisor};
}

template <class T> complex<T> ccos(complex<T> z) { return ccosh(times_i(z)); }
template <class T> complex<T> csin(complex<T> z) { return over_i(csinh(times_i(z))); }
template <class T> complex<T> ctan(complex<T> z) { return over_i(ctanh(times_i(z))); }

template <class T> complex<T> cacos(complex<T> z) {
  if (larger_part(z) > huge<T>) {
    const complex<T> logarithm = clog(z);
    return {fabs(logarithm.imag), -copysign(logarithm.real + ln2<T>, z.imag)};
  }
  const complex<T> below = csqrt<T>({1 - z.real, -z.imag});
  const complex<T> above = csqrt<T>({1 + z.real, z.imag});
  const T real = z.real == 0 ? acos(T(0)) : 2 * atan2(below.real, above.real);
  return {real, asinh(plain_product(conj(above), below).imag)};
}

template <class T> complex<T> cacosh(complex<T> z) {
  const complex<T> angle = cacos(z);
  return {fabs(angle.imag), copysign(angle.real, z.imag)};
}

template <class T> complex<T> casin(complex<T> z) {
  if (larger_part(z) > huge<T>) {
    return {atan2(z.real, fabs(z.imag)), copysign(clog(z).real + ln2<T>, z.imag)};
  }
  const complex<T> below = csqrt<T>({1 - z.real, -z.imag});
  const complex<T> above = csqrt<T>({1 + z.real, z.imag});
  const T real = z.real == 0 ? z.real : atan2(z.real, plain_product(below, above).real);
  return {real, asinh(plain_product(conj(below), above).imag)};
}

template <class T> complex<T> casinh(complex<T> z) { return over_i(casin(times_i(z))); }

template <class T> complex<T> catanh(complex<T> z) {
  const T x = fabs(z.real);
  const T y = z.imag;
  if (is_infinite(z) || x + fabs(y) > huge<T>) {
    const T size = cabs(scaled(z, T(0.5)));
    const T real = is_infinite(z) ? 0 : x / size / size / 4;
    return {copysign(real, z.real), is_nan(y) ? y : copysign(acos(T(0)), y)};
  }
  // At the pole, the square of y may underflow.
  const T real = x == 1 && fabs(y) < 1 / huge<T> ? (ln2<T> - log(fabs(y))) / 2
                 : x == 0                        ? 0
                                                 : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  const T across = (1 - x) * (1 + x) - y * y;
  return {copysign(real, z.real), atan2(2 * y, across) / 2};
}

template <class T> complex<T> catan(complex<T> z) { return over_i(catanh(times_i(z))); }

} // namespace ptxrt::math
