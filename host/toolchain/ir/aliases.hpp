// Removes aliases. PTX has none of kernels or variables, and LLVM 16 has none at all.
//
// Each use of an alias becomes a use of its target. An exported alias also gives its name to a
// local target, or else to a copy of a function.
#pragma once

#include "toolchain/ir/module.hpp"

namespace ptxrt::toolchain::ir {

void lower_aliases(module &code);

} // namespace ptxrt::toolchain::ir
