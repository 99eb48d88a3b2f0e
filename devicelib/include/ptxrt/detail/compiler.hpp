// What differs among clang's CUDA mode, nvcc and a plain host compiler.
#pragma once

#include <ptxrt/ptxrt.h>

#if defined(__CUDA__) || defined(__CUDACC__)
/// 1 if this compiler knows device code, in its pass for the host too.
#define PTXRT_CUDA 1
#define PTXRT_HOST_DEVICE __attribute__((host)) __attribute__((device))
#else
#define PTXRT_CUDA 0
#define PTXRT_HOST_DEVICE
#endif

/// A device function that is always inlined, even at -O0.
#define PTXRT_DEVICE_INLINE PTXRT_DEVICE __attribute__((always_inline)) inline
