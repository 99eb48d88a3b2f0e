// The settings of the CPU device. The driver reads them from the environment once, and passes them
// down to the executor, the checker and the compiler.
#pragma once

#include <cstdint>
#include <optional>

namespace ptxrt::cpu {

/// Ordered from the fastest to compile to the fastest to run. The first two run on fibers.
enum class engine : uint8_t { quick, optimized, loops };

struct modes {
  bool check = false;
  bool stats = false;
  std::optional<uint64_t> seed;
  std::optional<engine> forced_engine;
  bool trace = false; ///< Print the engine of each launch.

  static const modes &get();

  /// Whether generated code reports accesses and fences through instrumentation.hpp.
  bool is_instrumented() const { return check || stats || seed.has_value(); }
  /// `--seed` and `--stats` must be repeatable, so they run on one host thread, with a clock that
  /// counts scheduling rounds.
  bool is_deterministic() const { return stats || seed.has_value(); }
};

std::optional<uint64_t> number_from_environment(const char *name, uint64_t most);

} // namespace ptxrt::cpu
