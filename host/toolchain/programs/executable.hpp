// From the files of a whole CUDA program to an executable.
#pragma once

#include "toolchain/build_options.hpp"
#include "toolchain/support/temporary_folder.hpp"

namespace ptxrt::toolchain {

/// Builds sources (.cu, .cpp, .cc, .cxx, .c), objects and libraries into a file in `scratch`.
/// Returns null if none of them defines `main`, and throws for any other failure.
std::optional<std::filesystem::path>
build_executable(const build_options &build, const std::vector<std::filesystem::path> &inputs,
                 const temporary_folder &scratch);

} // namespace ptxrt::toolchain
