// The floating-point helpers that compilers call, under libgcc's names.
#include "complex_arithmetic.hpp"

namespace ptxrt::math {
namespace {

/// llvm.powi promises no error bound.
template <class T> T powi(T x, int exponent) {
  T result = 1;
  for (int rest = exponent; rest != 0; rest /= 2) {
    result = rest % 2 == 0 ? result : result * x;
    x *= x;
  }
  return exponent < 0 ? 1 / result : result;
}

} // namespace

extern "C" {
float __powisf2(float x, int exponent) { return powi(x, exponent); }
double __powidf2(double x, int exponent) { return powi(x, exponent); }

_Complex float __mulsc3(float a, float b, float c, float d) {
  return to_c(multiply<float>({a, b}, {c, d}));
}
_Complex double __muldc3(double a, double b, double c, double d) {
  return to_c(multiply<double>({a, b}, {c, d}));
}
_Complex float __divsc3(float a, float b, float c, float d) {
  return to_c(divide<float>({a, b}, {c, d}));
}
_Complex double __divdc3(double a, double b, double c, double d) {
  return to_c(divide<double>({a, b}, {c, d}));
}
}

} // namespace ptxrt::math
