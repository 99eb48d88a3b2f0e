// Whether an executable can work with our CUDA runtime library.
#pragma once

#include "fatbin/executable.hpp"

#include <filesystem>

namespace ptxrt::cli {

/// A file that cannot be read, or is a script, has none of the properties.
fatbin::executable inspect_executable(const std::filesystem::path &file);

/// Throws an error that says how to rebuild it.
void check_executable(const fatbin::executable &program, std::string_view name);

} // namespace ptxrt::cli
