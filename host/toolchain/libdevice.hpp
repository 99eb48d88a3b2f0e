// libdevice for PTX input. clang links it into every other kind.
#pragma once

#include "loader/program/program.hpp"
#include "toolchain/build_options.hpp"

namespace ptxrt::toolchain {

bool needs_libdevice(const loader::program &code);

/// The text of `code`, with a definition of each `__nv_*` function that it only declares.
std::string with_libdevice(const loader::program &code, const build_options &build);

} // namespace ptxrt::toolchain
