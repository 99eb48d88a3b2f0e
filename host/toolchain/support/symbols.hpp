// How the program demangles and looks up the names of kernels and variables.
#pragma once

#include "loader/program/names.hpp"

#include <llvm/Demangle/Demangle.h>

namespace ptxrt::toolchain {

/// With LLVM's demangler. libstdc++'s lacks _Float16 and constrained templates, which clang emits.
inline constexpr loader::symbol_names symbols = {llvm::demangle};

} // namespace ptxrt::toolchain
