#pragma once

#include "cli/compile.hpp"

namespace ptxrt::cli {

struct kernel_choice : typed_program {
  std::vector<const ptx::function *> kernels;
};

/// Builds the file, and finds each named kernel, or the only one. To instantiate templates, it
/// compiles the file again.
kernel_choice choose_kernels(const build_options &build, const run_options &options);

} // namespace ptxrt::cli
