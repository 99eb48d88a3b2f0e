// Gives PTX the runtime that `--runtime` names, where it has none linked in.
#pragma once

#include "loader/program/program.hpp"
#include "toolchain/build_options.hpp"

namespace ptxrt::toolchain {

/// Notifies the user if that raises the target, or cannot be done.
loader::program with_runtime(loader::program code, const build_options &build);

} // namespace ptxrt::toolchain
