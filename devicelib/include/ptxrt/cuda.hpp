// ptxrt's printf, assert and heap for a program that launches with <<<>>>, built by nvcc or
// clang++.
//
//   #include <ptxrt/cuda.hpp>   in every .cu file
//   ptxrt_cuda_init();          once, before the first launch
//   -lptxrt                     when linking
//
// Without the call, a kernel traps at its first printf, assert or malloc.
#pragma once

#if __cplusplus < 202002L
#error "<ptxrt/cuda.hpp> needs C++20; compile with -std=c++20"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "<ptxrt/cuda.hpp> needs sm_70 or later; choose one with -arch or --cuda-gpu-arch"
#else

#include <ptxrt/detail/cuda/init.hpp>

#ifdef __CUDA_ARCH__
#include <ptxrt/detail/cuda/system_calls.hpp>
#endif

#endif
