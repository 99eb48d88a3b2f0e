// Calls that work on a CPU, which passes values in registers, and not in PTX, where each parameter
// has a size that caller and callee must agree on.
#pragma once

#include "toolchain/ir/module.hpp"

namespace ptxrt::toolchain::ir {

/// PTX has no parameter or result of zero bytes, so each becomes an unused `i8`.
void lower_empty_values(module &code);

/// Converts the integers of a library call that has other widths for them, such as `int strlen()`.
void adapt_library_calls(module &code);

} // namespace ptxrt::toolchain::ir
