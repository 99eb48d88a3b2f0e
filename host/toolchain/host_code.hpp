// Finds a host `main`, so that the user can be told that it is not run.
#pragma once

#include "loader/program/program.hpp"

#include <filesystem>

namespace ptxrt::toolchain {

/// Whether `file`, which was built into `code`, has a `main` that is no kernel.
bool has_main(const std::filesystem::path &file, const loader::program &code);

} // namespace ptxrt::toolchain
