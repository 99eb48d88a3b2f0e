// Replaces each operation that the NVPTX back end lacks, or gets wrong, by a call of a helper:
//
//   %y = frem <2 x half> %a, %b
//     └─> a helper for each lane ─> a helper that widens to float ─> a helper that calls fmodf
//
// To add an operation, give it a row in arithmetic.cpp's table and a body for scalars, and add it
// to test/ir/Inputs/operations.py.
#pragma once

#include "toolchain/ir/module.hpp"
#include "toolchain/ir/options.hpp"

namespace ptxrt::toolchain::ir {

void lower_arithmetic(module &code, const lowering_options &options);

} // namespace ptxrt::toolchain::ir
