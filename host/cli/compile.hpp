// From any input file to PTX.
#pragma once

#include "cli/translation.hpp"

namespace ptxrt::cli {

/// Throws unless the file can be read, and suits the options.
void check_input(const build_options &build);

struct typed_program {
  program code;
  program_types types;
};

/// Compiles the file, or reads it if it is PTX, and gives it the runtime.
typed_program build_program(const build_options &build, bool with_types);

/// The steps after the compiler's: shows its diagnostics, throws if it failed, and adds the
/// runtime.
typed_program finish_program(translation translated, const build_options &build);

/// The `compile` command.
void compile_to(const build_options &build, const std::filesystem::path &output);

/// clang's flags for a .cu file without a toolkit, escaped as pkg-config's are.
std::string shell_flags(const build_options &build);

} // namespace ptxrt::cli
