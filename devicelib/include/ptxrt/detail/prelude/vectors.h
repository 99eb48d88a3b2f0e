// CUDA's vector types, with its alignments, and the index variables that convert to them.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>

#define PTXRT_VECTORS(name, type)                                                                  \
  struct name##1 { type x; };                                                                      \
  struct alignas(2 * sizeof(type)) name##2 { type x, y; };                                         \
  struct name##3 { type x, y, z; };                                                                \
  struct alignas(sizeof(type) < 8 ? 4 * sizeof(type) : 16) name##4 { type x, y, z, w; };           \
  constexpr name##1 make_##name##1(type x) { return {x}; }                                         \
  constexpr name##2 make_##name##2(type x, type y) { return {x, y}; }                              \
  constexpr name##3 make_##name##3(type x, type y, type z) { return {x, y, z}; }                   \
  constexpr name##4 make_##name##4(type x, type y, type z, type w) { return {x, y, z, w}; }

PTXRT_VECTORS(char, signed char)
PTXRT_VECTORS(uchar, unsigned char)
PTXRT_VECTORS(short, short)
PTXRT_VECTORS(ushort, unsigned short)
PTXRT_VECTORS(int, int)
PTXRT_VECTORS(uint, unsigned)
PTXRT_VECTORS(long, long)
PTXRT_VECTORS(ulong, unsigned long)
PTXRT_VECTORS(longlong, long long)
PTXRT_VECTORS(ulonglong, unsigned long long)
PTXRT_VECTORS(float, float)
PTXRT_VECTORS(double, double)
#undef PTXRT_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 axes) : x(axes.x), y(axes.y), z(axes.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// clang declares threadIdx and the other index variables, but leaves their conversions to us.
#include <__clang_cuda_builtin_vars.h>

#define PTXRT_CONVERSIONS(type)                                                                    \
  PTXRT_INTRINSIC type::operator dim3() const { return {x, y, z}; }                                \
  PTXRT_INTRINSIC type::operator uint3() const { return {x, y, z}; }

PTXRT_CONVERSIONS(__cuda_builtin_threadIdx_t)
PTXRT_CONVERSIONS(__cuda_builtin_blockIdx_t)
PTXRT_CONVERSIONS(__cuda_builtin_blockDim_t)
PTXRT_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef PTXRT_CONVERSIONS
