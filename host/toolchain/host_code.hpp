// Looks in source text for what decides how a file is built, before any compiler has run. The
// search follows `#include "..."` to files beside the source, and ignores conditions.
#pragma once

#include <filesystem>

namespace ptxrt::toolchain {

/// Whether it seems to define the host's `main`. Only the linker can tell for sure.
bool mentions_main(const std::filesystem::path &file);
bool includes_openmp(const std::filesystem::path &file);

} // namespace ptxrt::toolchain
