// Defines the device functions that a compiler would otherwise take from NVIDIA. Only the pass for
// the device reads this file, so the host keeps its C library. These are definitions and not
// macros, so they serve code that comes before them too.
#pragma once

#include <new>
#include <ptxrt/detail/heap/calloc.hpp>
#include <ptxrt/detail/heap/malloc.hpp>
#include <ptxrt/detail/printf/assert.hpp>
#include <ptxrt/detail/printf/printf.hpp>

#ifdef __NVCC__
#include <ptxrt/detail/cuda/nvcc_names.hpp>
#else
#include <ptxrt/detail/cuda/clang_names.hpp>
#endif
