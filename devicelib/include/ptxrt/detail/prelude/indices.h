// threadIdx and its kin are clang's, which leaves their conversions to us.
#pragma once

#include <ptxrt/detail/prelude/vectors.h>

#include <__clang_cuda_builtin_vars.h>

#define PTXRT_CONVERSIONS(type)                                                                    \
  PTXRT_INTRINSIC type::operator dim3() const { return {x, y, z}; }                                \
  PTXRT_INTRINSIC type::operator uint3() const { return {x, y, z}; }

PTXRT_CONVERSIONS(__cuda_builtin_threadIdx_t)
PTXRT_CONVERSIONS(__cuda_builtin_blockIdx_t)
PTXRT_CONVERSIONS(__cuda_builtin_blockDim_t)
PTXRT_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef PTXRT_CONVERSIONS
