// An instruction's shape is its text, with each register's name replaced by its type. Instructions
// of one shape are all valid or all invalid, and a large module has few shapes. So validation runs
// the rule for the first of each, which is why kernels that are never launched cost little.
#pragma once

#include "cpu/lower/core/symbol_table.hpp"

namespace ptxrt::cpu::lower {

/// Null if it names anything but registers and labels, since its rule must then record that use.
std::optional<std::string> shape_of(const ptx::instruction &source, symbol_table &symbols,
                                    bool is_in_kernel);

} // namespace ptxrt::cpu::lower
