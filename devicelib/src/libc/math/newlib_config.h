/* Read before each of newlib's files. It gives the functions the names that sources.hpp declares.
 */
#pragma once

#define _IEEE_LIBM
#define __OBSOLETE_MATH 0
#define HAVE_FAST_FMA 1
#define WANT_ERRNO 0
#define WANT_ROUNDING 0

#define exp newlib_exp
#define log newlib_log
#define pow newlib_pow
#define __ieee754_fmod newlib_fmod
#define __ieee754_fmodf newlib_fmodf
#define __ieee754_lgamma_r newlib_lgamma_r

#include <math.h>

#define fma __builtin_elementwise_fma

/* Its volatile variables raise exceptions, which the device lacks, and would need a stack frame. */
#define volatile
#include <libm/common/math_config.h>
#undef volatile

/* newlib would compute these results, again for the exceptions. */
#define __math_oflow(is_negative) ((is_negative) ? -INFINITY : INFINITY)
#define __math_uflow(is_negative) ((is_negative) ? -0.0 : 0.0)
#define __math_divzero(is_negative) __math_oflow(is_negative)
#define __math_invalid(operand) NAN
#define issignaling_inline(operand) 0
