// Calls nvcc, for `--compiler nvcc` and for the files that clang refuses.
#pragma once

#include "toolchain/build_options.hpp"
#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/support/process.hpp"

namespace ptxrt::toolchain {

/// Throws unless nvcc is installed, and suits the options.
void check_nvcc_options(const build_options &build);
/// The same, and for the file too.
void check_nvcc_input(const build_options &build);

/// Whether nvcc is to get CUDA source that clang has refused.
bool may_turn_to_nvcc(const build_options &build);
/// The line that says that it did.
std::string notice_of_nvcc(std::string_view subject);

/// Whether nvcc can be given this path. It hands a file's name to a shell, and takes one with a
/// dash first for an option.
bool is_plain_for_nvcc(const std::string &path);

/// The flags for device code, which kernels and whole programs share.
flag_list nvcc_flags(const build_options &build);

/// Compiles `input`, or else the file, to PTX that still makes NVIDIA's system calls.
process_call nvcc_call(const build_options &build, const std::optional<std::string> &input);

} // namespace ptxrt::toolchain
