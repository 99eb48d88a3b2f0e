// Global constructors and destructors, for a back end that refuses them.
#pragma once

#include "toolchain/ir/module.hpp"

namespace ptxrt::toolchain::ir {

/// Replaces llvm.global_ctors and llvm.global_dtors with the variables that LLVM 22's back end
/// would make of them. The loader reads those: see loader/rewrite/startup.hpp.
void lower_constructors(module &code);

} // namespace ptxrt::toolchain::ir
