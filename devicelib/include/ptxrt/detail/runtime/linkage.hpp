// How a C function of the runtime is emitted. The bitcode defines each once, and <ptxrt/cuda.hpp>
// in every translation unit that uses it.
#pragma once

#include <ptxrt/detail/compiler.hpp>

// PTXRT_INLINE_API is always inlined, even at -O0. PTXRT_OUTLINE_API stays out of line, so
// that a call site is cheap.
#ifdef PTXRT_BITCODE
#define PTXRT_INLINE_API extern "C" PTXRT_DEVICE __attribute__((always_inline))
#define PTXRT_OUTLINE_API extern "C" PTXRT_DEVICE __attribute__((noinline))
#else
#define PTXRT_INLINE_API extern "C" PTXRT_DEVICE __attribute__((always_inline)) inline
#define PTXRT_OUTLINE_API extern "C" PTXRT_DEVICE __attribute__((noinline)) inline
#endif
