// The toolchain's entry: from any input file to PTX that has the runtime.
//
//   .cu .c .ll .bc ─> compile (clang or nvcc) ─┬─> binding ─> program
//   .ptx .fatbin ───> libdevice ───────────────┘
#pragma once

#include "loader/program/program.hpp"
#include "toolchain/compile.hpp"

namespace ptxrt::toolchain {

/// Throws unless the file can be read, and suits the options.
void check_input(const build_options &build);

// The end of the message for a failed build. Each may be empty.

/// Some flags that are usual with nvcc clash with those that ptxrt passes to either compiler.
std::string advice_on_flags(const build_options &build);
/// For CUDA source.
std::string advice_after_clang(const build_options &build);

struct typed_program {
  loader::program code;
  program_types types;
};

/// Compiles the file, or reads it if it is PTX, and gives it the runtime.
typed_program build_program(const build_options &build, bool with_types);

/// The steps after the compiler's: shows its diagnostics, throws if it failed, and adds the
/// runtime.
typed_program finish_program(compilation compiled, const build_options &build);

/// Throws if the kernels reach a function or a variable that nothing defines.
void check_definitions(const loader::program &code,
                       const std::vector<const ptx::function *> &kernels,
                       const build_options &build);

/// The file as LLVM IR, with the runtime linked in. `build` must have `emit_llvm`.
std::string build_ir(const build_options &build, bool as_bitcode);

} // namespace ptxrt::toolchain
