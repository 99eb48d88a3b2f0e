// Defines the device functions that a compiler would otherwise take from NVIDIA. Only the pass for
// the device reads this file, so the host keeps its C library. These are definitions and not
// macros, so they serve code that comes before them too.
#pragma once

#include <new>
#include <ptxrt/runtime/assert.hpp>
#include <ptxrt/runtime/calloc.hpp>
#include <ptxrt/runtime/malloc.hpp>
#include <ptxrt/runtime/printf.hpp>

#ifdef __NVCC__
#include <ptxrt/cuda/nvcc_names.hpp>
#else
#include <ptxrt/cuda/clang_names.hpp>
#endif
