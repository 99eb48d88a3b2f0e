// The settings of the CPU device. The driver reads them from the environment once, and passes them
// down to the executor, the checker and the compiler.
#pragma once

#include "suppressions.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ptxrt::cpu {

/// Ordered from the fastest to compile to the fastest to run. The first two run on fibers.
enum class engine : uint8_t { quick, optimized, loops };
inline constexpr auto engine_names =
    std::to_array<std::string_view>({"quick", "optimized", "loops"});

struct modes {
  bool check = false;
  bool finds_nan = false;
  bool is_strict = false; ///< Notes fail the run too.
  /// A launch whose results are whole succeeds despite findings, and the command fails at its end.
  bool keeps_going = false;
  std::vector<suppression> suppressions;
  std::filesystem::path findings_file;
  bool stats = false;
  std::optional<uint64_t> seed;
  bool is_fully_resident = false; ///< `--resident full`
  std::optional<engine> forced_engine;
  bool trace = false; ///< Print the engine of each launch.

  /// Whether generated code reports accesses and fences through instrumentation.hpp.
  bool is_instrumented() const { return check || finds_nan || is_deterministic(); }
  /// `--seed`, `--stats` and `--resident full` must be repeatable, so they run on one host thread,
  /// with a clock that counts scheduling rounds.
  bool is_deterministic() const { return stats || seed.has_value() || is_fully_resident; }
};

} // namespace ptxrt::cpu
