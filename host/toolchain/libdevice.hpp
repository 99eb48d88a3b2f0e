// libdevice for PTX input. clang links it into every other kind.
#pragma once

#include "loader/program/program.hpp"
#include "toolchain/build_options.hpp"

namespace ptxrt::toolchain {

/// Defines each `__nv_*` function that `code` only declares, if there is a toolkit.
loader::program link_libdevice(loader::program code, const build_options &build);

} // namespace ptxrt::toolchain
