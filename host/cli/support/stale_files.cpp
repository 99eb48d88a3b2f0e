#include "cli/support/stale_files.hpp"

#include "cli/support/standard_streams.hpp"

#include <fmt/core.h>
#include <vector>

namespace ptxrt::cli {
namespace {

/// It does not change while the watchdog's thread runs.
std::vector<std::filesystem::path> &stale_files() {
  static std::vector<std::filesystem::path> paths;
  return paths;
}

} // namespace

void expect_output_file(const std::filesystem::path &path) {
  if (std::filesystem::is_regular_file(path)) {
    stale_files().push_back(path);
  }
}

void mark_written(const std::filesystem::path &path) { std::erase(stale_files(), path); }

void report_stale_files() noexcept {
  for (const std::filesystem::path &path : stale_files()) {
    report(fmt::format("{} was not written, and still holds what it did before this run",
                       path.string()));
  }
}

} // namespace ptxrt::cli
