// The place of a call in the user's source.
#pragma once

#include <cstdint>
#include <string>

namespace ptxrt::loader {

struct source_location {
  std::string file;
  uint32_t line = 0; ///< Zero if the place is unknown.

  auto operator<=>(const source_location &) const = default;
};

} // namespace ptxrt::loader
