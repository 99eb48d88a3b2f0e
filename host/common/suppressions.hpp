// The kinds of findings, and the file of `--suppress`. The command and the CPU device both read it.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

namespace ptxrt {

enum class finding_kind : uint8_t {
  race,
  lockstep,
  uninitialised,
  bounds,
  barrier,
  division,
  stale_load,
  nan,
  // No thread can go on after these, so they cannot be silenced.
  fault,
  deadlock
};

constexpr std::string_view name_of(finding_kind kind) {
  return std::to_array<std::string_view>({"race", "lockstep", "uninitialised", "bounds", "barrier",
                                          "division", "stale-load", "nan", "fault",
                                          "deadlock"})[static_cast<size_t>(kind)];
}

/// One line, such as `race line tiles.cu:40`.
struct suppression {
  enum class scope : uint8_t { all, kernel, function, line };

  std::optional<finding_kind> kind; ///< Null for `*`.
  scope where = scope::all;
  std::string pattern; ///< For `line`, the file.
  uint32_t line = 0;

  /// Whether a name, with or without its namespaces and template arguments, fits the pattern.
  bool matches_name(std::string_view name) const;
  /// Whether the pattern fits the end of the path.
  bool matches_line(std::string_view file, uint32_t number) const;
};

/// Throws `ptxrt::error`, which names the line, if the file is unreadable or malformed.
std::vector<suppression> read_suppressions(const std::filesystem::path &file);

} // namespace ptxrt
