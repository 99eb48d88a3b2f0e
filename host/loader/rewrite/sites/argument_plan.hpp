// Works out from a literal format what a call site's writer must copy.
#pragma once

#include <optional>
#include <ptxrt/detail/abi/sites.hpp>
#include <string>
#include <vector>

namespace ptxrt::loader {

struct argument_plan {
  std::vector<abi::site_step> steps;
  uint32_t strings = 0;        ///< How many of the steps, from the first, take one.
  uint32_t argument_count = 0; ///< What printf returns.

  /// A bit for each packed word that the steps copy, from the highest bit down. Null if they do
  /// more than copy some of the first 32 words in order.
  std::optional<uint32_t> word_mask() const;
};

/// Null if the call needs the general record, for a wide string or too many arguments.
std::optional<argument_plan> plan_arguments(const std::string &format);

} // namespace ptxrt::loader
