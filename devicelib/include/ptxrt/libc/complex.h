/* <complex.h> for the device. A long double is a double there. */
#ifndef PTXRT_LIBC_COMPLEX_H
#define PTXRT_LIBC_COMPLEX_H

#ifndef __cplusplus
#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define PTXRT_DECLARE(result, name)                                                                \
  result float name##f(_Complex float);                                                            \
  result double name(_Complex double);                                                             \
  result long double name##l(_Complex long double);
PTXRT_DECLARE(, cabs)
PTXRT_DECLARE(, carg)
PTXRT_DECLARE(, cimag)
PTXRT_DECLARE(, creal)
PTXRT_DECLARE(_Complex, cacos)
PTXRT_DECLARE(_Complex, cacosh)
PTXRT_DECLARE(_Complex, casin)
PTXRT_DECLARE(_Complex, casinh)
PTXRT_DECLARE(_Complex, catan)
PTXRT_DECLARE(_Complex, catanh)
PTXRT_DECLARE(_Complex, ccos)
PTXRT_DECLARE(_Complex, ccosh)
PTXRT_DECLARE(_Complex, cexp)
PTXRT_DECLARE(_Complex, clog)
PTXRT_DECLARE(_Complex, conj)
PTXRT_DECLARE(_Complex, cproj)
PTXRT_DECLARE(_Complex, csin)
PTXRT_DECLARE(_Complex, csinh)
PTXRT_DECLARE(_Complex, csqrt)
PTXRT_DECLARE(_Complex, ctan)
PTXRT_DECLARE(_Complex, ctanh)
#undef PTXRT_DECLARE

_Complex float cpowf(_Complex float, _Complex float);
_Complex double cpow(_Complex double, _Complex double);
_Complex long double cpowl(_Complex long double, _Complex long double);

#ifdef __cplusplus
}
#endif

#endif
