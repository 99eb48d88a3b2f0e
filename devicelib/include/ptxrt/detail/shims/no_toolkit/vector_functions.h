// make_float4 and its kin, for any C or C++ compiler.
#pragma once

#include "vector_types.h"

#ifdef __CUDA__
#define PTXRT_MAKER __attribute__((host, device)) constexpr
#else
#define PTXRT_MAKER static inline
#endif

// NOLINTBEGIN: the API fixes these names, and C reads them too
// clang-format off
#define PTXRT_MAKERS(name, type)                                                                   \
  PTXRT_MAKER name##1 make_##name##1(type x) { name##1 made = {x}; return made; }                  \
  PTXRT_MAKER name##2 make_##name##2(type x, type y) { name##2 made = {x, y}; return made; }       \
  PTXRT_MAKER name##3 make_##name##3(type x, type y, type z) {                                     \
    name##3 made = {x, y, z};                                                                      \
    return made;                                                                                   \
  }                                                                                                \
  PTXRT_MAKER name##4 make_##name##4(type x, type y, type z, type w) {                             \
    name##4 made = {x, y, z, w};                                                                   \
    return made;                                                                                   \
  }
// clang-format on

PTXRT_MAKERS(char, signed char)
PTXRT_MAKERS(uchar, unsigned char)
PTXRT_MAKERS(short, short)
PTXRT_MAKERS(ushort, unsigned short)
PTXRT_MAKERS(int, int)
PTXRT_MAKERS(uint, unsigned)
PTXRT_MAKERS(long, long)
PTXRT_MAKERS(ulong, unsigned long)
PTXRT_MAKERS(longlong, long long)
PTXRT_MAKERS(ulonglong, unsigned long long)
PTXRT_MAKERS(float, float)
PTXRT_MAKERS(double, double)
// NOLINTEND
#undef PTXRT_MAKERS
#undef PTXRT_MAKER
