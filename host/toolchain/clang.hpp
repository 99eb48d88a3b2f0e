// Calls clang. Its flags come from recipe/.
#pragma once

#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/support/process.hpp"

namespace ptxrt::toolchain {

/// Gives `.file` and `.loc` alone. At -O0, -gline-tables-only would also mark the PTX as `debug`.
inline constexpr const char *clang_line_tables = "-gline-directives-only";

/// `input` goes to its stdin.
process_call clang_call(flag_list flags, std::string input);

/// clang's diagnostics, without those that no flag turns off and no user needs.
std::string without_noise(const std::string &diagnostics);

} // namespace ptxrt::toolchain
