// Calls clang. Its flags come from recipe/.
#pragma once

#include "toolchain/build_options.hpp"
#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/support/process.hpp"

namespace ptxrt::toolchain {

/// Gives `.file` and `.loc` alone. At -O0, -gline-tables-only would also mark the PTX as `debug`.
inline constexpr const char *clang_line_tables = "-gline-directives-only";

/// `input` goes to its stdin.
process_call clang_call(flag_list flags, std::string input);

/// Whether the front end gave IR. A flag such as -E makes it give something else.
inline bool is_ir(std::string_view output) { return output.starts_with("; ModuleID = "); }

/// Lowers the IR, and returns the call that links and optimises it. `flags` choose the output.
process_call link_call(std::string_view text, clang_job job, const build_options &build,
                       flag_list flags);

/// clang's diagnostics, without those that no flag turns off and no user needs.
std::string without_noise(const std::string &diagnostics);

} // namespace ptxrt::toolchain
