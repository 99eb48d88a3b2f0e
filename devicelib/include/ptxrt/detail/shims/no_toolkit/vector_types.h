// CUDA's vector types, with its alignments, for any C or C++ compiler.
#pragma once

// NOLINTBEGIN: the ABI fixes these declarations, and C reads them too
// clang-format off
#define PTXRT_VECTORS(name, type)                                                                  \
  typedef struct name##1 { type x; } name##1;                                                      \
  typedef struct __attribute__((aligned(2 * sizeof(type)))) name##2 { type x, y; } name##2;        \
  typedef struct name##3 { type x, y, z; } name##3;                                                \
  typedef struct __attribute__((aligned(sizeof(type) < 8 ? 4 * sizeof(type) : 16))) name##4 {      \
    type x, y, z, w;                                                                               \
  } name##4;
// clang-format on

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

typedef struct dim3 {
  unsigned x, y, z;

#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 axes) : x(axes.x), y(axes.y), z(axes.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
// NOLINTEND
