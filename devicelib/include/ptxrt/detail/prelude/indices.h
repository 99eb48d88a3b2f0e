// threadIdx and the other index variables.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>
#include <ptxrt/detail/shims/no_toolkit/vector_types.h>

// clang declares them, but leaves their conversions to us.
#include <__clang_cuda_builtin_vars.h>

#define PTXRT_CONVERSIONS(type)                                                                    \
  PTXRT_INTRINSIC type::operator dim3() const { return {x, y, z}; }                                \
  PTXRT_INTRINSIC type::operator uint3() const { return {x, y, z}; }

PTXRT_CONVERSIONS(__cuda_builtin_threadIdx_t)
PTXRT_CONVERSIONS(__cuda_builtin_blockIdx_t)
PTXRT_CONVERSIONS(__cuda_builtin_blockDim_t)
PTXRT_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef PTXRT_CONVERSIONS
