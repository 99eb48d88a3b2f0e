// libdevice for PTX input. clang links it into every other kind.
#pragma once

#include "cli/installation.hpp"
#include "cli/loader.hpp"
#include "loader/program/program.hpp"

namespace ptxrt::cli {

bool needs_libdevice(const program &code);

/// The text of `code`, with a definition of each `__nv_*` function that it only declares.
std::string with_libdevice(const program &code, const toolkit &kit);

} // namespace ptxrt::cli
