// clang reads its header of this name before every .cu file, and through it more of the toolkit
// than nvcc does. This wrapper keeps the user's one-letter macros out of those headers.
#pragma once

#include <ptxrt/detail/prelude/push_letter_macros.h>

#include_next <__clang_cuda_runtime_wrapper.h>

PTXRT_POP_LETTER_MACROS
