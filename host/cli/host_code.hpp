#pragma once

#include "cli/loader.hpp"
#include "loader/program/program.hpp"

#include <filesystem>

namespace ptxrt::cli {

/// Whether `file`, which was built into `code`, has a `main` that is no kernel.
bool has_main(const std::filesystem::path &file, const program &code);

} // namespace ptxrt::cli
