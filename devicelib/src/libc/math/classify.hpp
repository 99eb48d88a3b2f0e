// The special values of float and double, and tests for them.
#pragma once

namespace ptxrt::math {

template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T not_a_number = __builtin_nanf("");

template <class T> bool is_nan(T x) { return __builtin_isnan(x); }
template <class T> bool is_infinite(T x) { return __builtin_isinf(x); }
template <class T> bool is_finite(T x) { return __builtin_isfinite(x); }
template <class T> bool is_negative(T x) { return __builtin_signbit(x); }

} // namespace ptxrt::math
