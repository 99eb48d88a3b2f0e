#pragma once

#include <cstdint>
#include <optional>

namespace ptxrt::cpu {

/// How the device runs every kernel of the process.
struct modes {
  bool check = false;
  bool stats = false;
  std::optional<uint64_t> seed;

  /// Reads the environment the first time, and throws a `failure` if a variable is malformed.
  static const modes &get();

  /// Generated code then reports each access and fence to the `watch` services.
  bool is_watched() const { return check || stats || seed.has_value(); }
};

/// The whole number in an environment variable. Null if that is unset or empty.
std::optional<uint64_t> number_from_environment(const char *name, uint64_t most);

} // namespace ptxrt::cpu
