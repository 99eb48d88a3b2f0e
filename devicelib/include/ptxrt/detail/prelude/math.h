// The maths that needs no library, because PTX has an instruction for it. The rest, such as sinf
// and exp, is in libm.h.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>

namespace ptxrt::prelude {
template <bool> struct enable_double {};
template <> struct enable_double<true> {
  using type = double;
};

/// As in <cmath>, integers and mixed operands are computed as doubles.
template <class... T>
using if_arithmetic = typename enable_double<(__is_arithmetic(T) && ...)>::type;
} // namespace ptxrt::prelude

#define PTXRT_UNARY(name)                                                                          \
  static PTXRT_INTRINSIC float name##f(float x) { return __builtin_##name##f(x); }                 \
  static PTXRT_INTRINSIC float name(float x) { return __builtin_##name##f(x); }                    \
  static PTXRT_INTRINSIC double name(double x) { return __builtin_##name(x); }                     \
  template <class T> PTXRT_INTRINSIC ptxrt::prelude::if_arithmetic<T> name(T x) {                  \
    return __builtin_##name(x);                                                                    \
  }
#define PTXRT_BINARY(name)                                                                         \
  static PTXRT_INTRINSIC float name##f(float x, float y) { return __builtin_##name##f(x, y); }     \
  static PTXRT_INTRINSIC float name(float x, float y) { return __builtin_##name##f(x, y); }        \
  static PTXRT_INTRINSIC double name(double x, double y) { return __builtin_##name(x, y); }        \
  template <class A, class B> PTXRT_INTRINSIC ptxrt::prelude::if_arithmetic<A, B> name(A x, B y) { \
    return __builtin_##name(x, y);                                                                 \
  }

PTXRT_UNARY(sqrt)
PTXRT_UNARY(fabs)
PTXRT_UNARY(floor)
PTXRT_UNARY(ceil)
PTXRT_UNARY(trunc)
PTXRT_UNARY(rint)
PTXRT_UNARY(round)
PTXRT_BINARY(fmin)
PTXRT_BINARY(fmax)
PTXRT_BINARY(copysign)
#undef PTXRT_UNARY
#undef PTXRT_BINARY

static PTXRT_INTRINSIC float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
static PTXRT_INTRINSIC float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
static PTXRT_INTRINSIC double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
static PTXRT_INTRINSIC float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
static PTXRT_INTRINSIC float __expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504F); }
static PTXRT_INTRINSIC float __logf(float x) { return __nvvm_lg2_approx_f(x) * 0.693147181F; }
static PTXRT_INTRINSIC float __sinf(float x) { return __nvvm_sin_approx_f(x); }
static PTXRT_INTRINSIC float __cosf(float x) { return __nvvm_cos_approx_f(x); }
static PTXRT_INTRINSIC float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
static PTXRT_INTRINSIC float __saturatef(float x) { return __nvvm_saturate_f(x); }
static PTXRT_INTRINSIC int __float2int_rn(float x) { return __nvvm_f2i_rn(x); }
static PTXRT_INTRINSIC int __float2int_rz(float x) { return __nvvm_f2i_rz(x); }
static PTXRT_INTRINSIC int __float2int_rd(float x) { return __nvvm_f2i_rm(x); }
static PTXRT_INTRINSIC int __float2int_ru(float x) { return __nvvm_f2i_rp(x); }

// These are templates, so that a program's own definitions win; see libm.h.
template <class = void> PTXRT_INTRINSIC float __log2f(float x) { return __nvvm_lg2_approx_f(x); }
template <class = void> PTXRT_INTRINSIC float __log10f(float x) {
  return __nvvm_lg2_approx_f(x) * 0.301029996F;
}
template <class = void> PTXRT_INTRINSIC float __exp10f(float x) {
  return __nvvm_ex2_approx_f(x * 3.32192809F);
}
template <class = void> PTXRT_INTRINSIC float __powf(float x, float y) {
  return __nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x));
}
template <class = void> PTXRT_INTRINSIC float __tanf(float x) {
  return __fdividef(__sinf(x), __cosf(x));
}
template <class = void> PTXRT_INTRINSIC void __sincosf(float x, float *sine, float *cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
template <class = void> PTXRT_INTRINSIC float fdividef(float x, float y) { return x / y; }

// Arithmetic that is never fused, in each direction of rounding.
#define PTXRT_ROUNDED(real, name, operation, suffix, ...)                                          \
  template <class = void>                                                                          \
  __device__ real name##_rn(__VA_ARGS__) __asm__("llvm.nvvm." operation ".rn." suffix);            \
  template <class = void>                                                                          \
  __device__ real name##_rz(__VA_ARGS__) __asm__("llvm.nvvm." operation ".rz." suffix);            \
  template <class = void>                                                                          \
  __device__ real name##_ru(__VA_ARGS__) __asm__("llvm.nvvm." operation ".rp." suffix);            \
  template <class = void>                                                                          \
  __device__ real name##_rd(__VA_ARGS__) __asm__("llvm.nvvm." operation ".rm." suffix);
PTXRT_ROUNDED(float, __fadd, "add", "f", float, float)
PTXRT_ROUNDED(float, __fmul, "mul", "f", float, float)
PTXRT_ROUNDED(float, __fdiv, "div", "f", float, float)
PTXRT_ROUNDED(float, __fmaf, "fma", "f", float, float, float)
PTXRT_ROUNDED(float, __frcp, "rcp", "f", float)
PTXRT_ROUNDED(float, __fsqrt, "sqrt", "f", float)
PTXRT_ROUNDED(double, __dadd, "add", "d", double, double)
PTXRT_ROUNDED(double, __dmul, "mul", "d", double, double)
PTXRT_ROUNDED(double, __ddiv, "div", "d", double, double)
PTXRT_ROUNDED(double, __fma, "fma", "d", double, double, double)
PTXRT_ROUNDED(double, __drcp, "rcp", "d", double)
PTXRT_ROUNDED(double, __dsqrt, "sqrt", "d", double)
#undef PTXRT_ROUNDED
template <class = void> PTXRT_INTRINSIC float __fsub_rn(float x, float y) {
  return __nvvm_add_rn_f(x, -y);
}
template <class = void> PTXRT_INTRINSIC double __dsub_rn(double x, double y) {
  return __nvvm_add_rn_d(x, -y);
}

static PTXRT_INTRINSIC int abs(int x) { return __builtin_abs(x); }
static PTXRT_INTRINSIC long abs(long x) { return __builtin_labs(x); }
static PTXRT_INTRINSIC long long abs(long long x) { return __builtin_llabs(x); }
static PTXRT_INTRINSIC float abs(float x) { return __builtin_fabsf(x); }
static PTXRT_INTRINSIC double abs(double x) { return __builtin_fabs(x); }
static PTXRT_INTRINSIC long labs(long x) { return __builtin_labs(x); }
static PTXRT_INTRINSIC long long llabs(long long x) { return __builtin_llabs(x); }

PTXRT_INTRINSIC int __popc(unsigned x) { return __builtin_popcount(x); }
PTXRT_INTRINSIC int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
PTXRT_INTRINSIC int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
PTXRT_INTRINSIC int __clzll(long long x) {
  return __builtin_clzg(static_cast<unsigned long long>(x), 64);
}
PTXRT_INTRINSIC int __ffs(int x) { return __builtin_ffs(x); }
PTXRT_INTRINSIC int __ffsll(long long x) { return __builtin_ffsll(x); }
PTXRT_INTRINSIC unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
PTXRT_INTRINSIC unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
PTXRT_INTRINSIC int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
PTXRT_INTRINSIC unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }

PTXRT_INTRINSIC int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
PTXRT_INTRINSIC unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
PTXRT_INTRINSIC float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
PTXRT_INTRINSIC float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
PTXRT_INTRINSIC long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
PTXRT_INTRINSIC double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
