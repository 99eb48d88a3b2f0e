// Finds the kernels that the user names, and instantiates those that are templates.
#pragma once

#include "toolchain/build.hpp"

namespace ptxrt::toolchain {

struct kernel_selection : typed_program {
  std::vector<const ptx::function *> kernels;
};

/// Builds the file, and finds each named kernel, or the only one. To instantiate templates, it
/// compiles the file again. It finds none in a program that `has_main`.
kernel_selection select_kernels(const build_options &build, std::vector<std::string> names,
                                bool with_types);

} // namespace ptxrt::toolchain
