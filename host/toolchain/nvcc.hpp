// Calls nvcc, for `--compiler nvcc`.
#pragma once

#include "toolchain/build_options.hpp"
#include "toolchain/support/process.hpp"

namespace ptxrt::toolchain {

/// Throws unless nvcc is installed, and suits the file and the other options.
void check_nvcc_input(const build_options &build);

/// Whether nvcc can be given this path. It hands a file's name to a shell, and takes one with a
/// dash first for an option.
bool is_plain_for_nvcc(const std::string &path);

/// Compiles `input`, or else the file, to PTX that still makes NVIDIA's system calls.
process_call nvcc_call(const build_options &build, const std::optional<std::string> &input);

} // namespace ptxrt::toolchain
