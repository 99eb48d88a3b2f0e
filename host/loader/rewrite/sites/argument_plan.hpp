// Works out from a literal format what a call site's writer must copy.
#pragma once

#include <optional>
#include <ptxrt/detail/abi/sites.hpp>
#include <string>
#include <vector>

namespace ptxrt::loader {

struct argument_plan {
  std::vector<abi::site_step> steps; ///< In the record's order, without the step that ends them.
  uint32_t rows = 0;                 ///< Words for each lane.
  uint32_t argument_count = 0;       ///< What printf returns.

  /// A bit for each packed word that the steps copy, from the highest bit down. Null if they do
  /// more than copy some of the first 32 words in order.
  std::optional<uint32_t> word_mask() const;
};

/// Null if the call needs the general record, for a wide string or too many arguments.
std::optional<argument_plan> plan_arguments(const std::string &format);

} // namespace ptxrt::loader
