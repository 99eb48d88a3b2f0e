// Finds libstdc++'s headers for plain C++ on the device. clang looks for them only when it compiles
// for the host, and asking it would cost each compilation another process.
#pragma once

#include <filesystem>
#include <vector>

namespace ptxrt::toolchain {

/// The folders of the newest release in /usr/include, or none.
std::vector<std::filesystem::path> find_libstdcxx_headers();

} // namespace ptxrt::toolchain
