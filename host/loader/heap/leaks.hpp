#pragma once

#include "loader/driver/memory.hpp"

namespace ptxrt::loader {

struct leak_survey {
  std::vector<std::string> lines; ///< Empty if no block is live.
  bool found_damage = false;      ///< The last line then names the first bad header or red zone.
};

/// Looks at each checked block in `pages` that has a bit in `live_blocks`.
leak_survey survey_leaks(const device_span &pages, const device_span &live_blocks);

} // namespace ptxrt::loader
