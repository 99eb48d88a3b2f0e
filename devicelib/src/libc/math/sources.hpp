// What libclc and newlib give us. part.cmake and newlib_config.h choose it.
#pragma once

namespace libclc {
#define PTXRT_UNARY(name)                                                                          \
  float name(float);                                                                               \
  double name(double);
// clang-format off
PTXRT_UNARY(acos) PTXRT_UNARY(acosh) PTXRT_UNARY(asin) PTXRT_UNARY(asinh) PTXRT_UNARY(atan)
PTXRT_UNARY(atanh) PTXRT_UNARY(cbrt) PTXRT_UNARY(cos) PTXRT_UNARY(cosh) PTXRT_UNARY(cospi)
PTXRT_UNARY(erf) PTXRT_UNARY(erfc) PTXRT_UNARY(exp) PTXRT_UNARY(exp10) PTXRT_UNARY(expm1)
PTXRT_UNARY(log10) PTXRT_UNARY(log1p) PTXRT_UNARY(log2) PTXRT_UNARY(logb)
PTXRT_UNARY(sin) PTXRT_UNARY(sinh) PTXRT_UNARY(sinpi) PTXRT_UNARY(tan) PTXRT_UNARY(tanh)
// clang-format on
#undef PTXRT_UNARY

                    float atan2(float, float);
double atan2(double, double);
float frexp(float, int *);
double frexp(double, int *);
float hypot(float, float);
double hypot(double, double);
int ilogb(float);
int ilogb(double);
double exp2(double);
float log(float);
float nextafter(float, float);
double nextafter(double, double);
float pow(float, float);
/// Returns the sine.
double sincos(double, double *cosine);
} // namespace libclc

extern "C" {
float newlib_huge_sine(float x, int quarter_turns);
double newlib_exp(double);
double newlib_log(double);
double newlib_lgamma_r(double, int *sign);
double newlib_pow(double, double);
double newlib_fmod(double, double);
float newlib_fmodf(float, float);
}
