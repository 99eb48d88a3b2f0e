// C99's maths functions of long double, which is a double on the device. A toolkit's headers lack
// them. They are templates with labels, for the reasons that libm.h gives.
#pragma once

#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#define PTXRT_LIBRARY "__nv_"
// clang's wrapper of the toolkit declares these two, and defines neither.
static __device__ float nanf(const char *) __asm__("__ptxrt_nanf");
static __device__ double nan(const char *) __asm__("__ptxrt_nan");
#else
#define PTXRT_LIBRARY "__ptxrt_"
#endif
#define PTXRT_FORM(result, name, ...)                                                              \
  template <class = void> __device__ result name##l(__VA_ARGS__) __asm__(PTXRT_LIBRARY #name);

PTXRT_FORM(long double, acos, long double)
PTXRT_FORM(long double, acosh, long double)
PTXRT_FORM(long double, asin, long double)
PTXRT_FORM(long double, asinh, long double)
PTXRT_FORM(long double, atan, long double)
PTXRT_FORM(long double, atanh, long double)
PTXRT_FORM(long double, cbrt, long double)
PTXRT_FORM(long double, ceil, long double)
PTXRT_FORM(long double, cos, long double)
PTXRT_FORM(long double, cosh, long double)
PTXRT_FORM(long double, erf, long double)
PTXRT_FORM(long double, erfc, long double)
PTXRT_FORM(long double, exp, long double)
PTXRT_FORM(long double, exp2, long double)
PTXRT_FORM(long double, expm1, long double)
PTXRT_FORM(long double, fabs, long double)
PTXRT_FORM(long double, floor, long double)
PTXRT_FORM(long double, lgamma, long double)
PTXRT_FORM(long double, log, long double)
PTXRT_FORM(long double, log10, long double)
PTXRT_FORM(long double, log1p, long double)
PTXRT_FORM(long double, log2, long double)
PTXRT_FORM(long double, logb, long double)
PTXRT_FORM(long double, nearbyint, long double)
PTXRT_FORM(long double, rint, long double)
PTXRT_FORM(long double, round, long double)
PTXRT_FORM(long double, sin, long double)
PTXRT_FORM(long double, sinh, long double)
PTXRT_FORM(long double, sqrt, long double)
PTXRT_FORM(long double, tan, long double)
PTXRT_FORM(long double, tanh, long double)
PTXRT_FORM(long double, tgamma, long double)
PTXRT_FORM(long double, trunc, long double)
PTXRT_FORM(long double, atan2, long double, long double)
PTXRT_FORM(long double, copysign, long double, long double)
PTXRT_FORM(long double, fdim, long double, long double)
PTXRT_FORM(long double, fmax, long double, long double)
PTXRT_FORM(long double, fmin, long double, long double)
PTXRT_FORM(long double, fmod, long double, long double)
PTXRT_FORM(long double, hypot, long double, long double)
PTXRT_FORM(long double, nextafter, long double, long double)
PTXRT_FORM(long double, pow, long double, long double)
PTXRT_FORM(long double, remainder, long double, long double)
PTXRT_FORM(long double, fma, long double, long double, long double)
PTXRT_FORM(long double, frexp, long double, int *)
PTXRT_FORM(int, ilogb, long double)
PTXRT_FORM(long double, ldexp, long double, int)
PTXRT_FORM(long long, llrint, long double)
PTXRT_FORM(long long, llround, long double)
PTXRT_FORM(long double, modf, long double, long double *)
PTXRT_FORM(long double, nan, const char *)
PTXRT_FORM(long double, remquo, long double, long double, int *)
PTXRT_FORM(long double, scalbn, long double, int)

// libdevice has none of these.
#undef PTXRT_LIBRARY
#define PTXRT_LIBRARY "__ptxrt_"
PTXRT_FORM(long, lrint, long double)
PTXRT_FORM(long, lround, long double)
PTXRT_FORM(long double, nexttoward, long double, long double)
PTXRT_FORM(long double, scalbln, long double, long)
template <class = void>
__device__ float nexttowardf(float, long double) __asm__("__ptxrt_nexttowardf");
template <class = void>
__device__ float nexttoward(float, long double) __asm__("__ptxrt_nexttowardf");
template <class = void>
__device__ double nexttoward(double, long double) __asm__("__ptxrt_nexttoward");
#undef PTXRT_FORM
#undef PTXRT_LIBRARY
