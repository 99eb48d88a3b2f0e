// Rewrites the variables whose initialisers refer to each other.
#pragma once

#include "toolchain/ir/module.hpp"

namespace ptxrt::toolchain::ir {

/// A PTX initialiser can name only the variables before it. So one variable of each cycle, such as
/// the head of an empty list, starts as zeros, and the first constructor copies its value in.
void break_initializer_cycles(module &code);

} // namespace ptxrt::toolchain::ir
