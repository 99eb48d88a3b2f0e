#include "cli/support/option_values.hpp"

#include "cli/support/errors.hpp"
#include "toolchain/support/text.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <cmath>

namespace ptxrt::cli {

size_t parse_size(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<size_t> count = to_number<size_t>(text.substr(0, digits));
  const std::string unit = boost::to_lower_copy(boost::trim_copy(std::string(text.substr(digits))));
  unsigned shift = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (count &&
        (unit == prefix || unit == prefix + "b" || (shift != 0 && unit == prefix + "ib")) &&
        *count <= SIZE_MAX >> shift) {
      return *count << shift;
    }
    shift += 10;
  }
  throw error("'{}' is not a size, such as 65536, 64K or 1GiB", text);
}

dim3 parse_extent(std::string_view text) {
  const std::vector<std::string> parts = split(text, ",xX");
  std::array<uint32_t, 3> axes = {1, 1, 1};
  for (size_t axis = 0; axis < parts.size(); ++axis) {
    const std::optional<uint32_t> length = to_number<uint32_t>(parts[axis]);
    if (!length || axis == axes.size()) {
      throw error("'{}' is not one to three whole numbers below 2^32, such as 4, 4,2,1 or 4x2",
                  text);
    }
    axes[axis] = *length;
  }
  return {axes[0], axes[1], axes[2]};
}

double parse_seconds(std::string_view text) {
  const double seconds = to_number<double>(text).value_or(0);
  if (!std::isfinite(seconds) || seconds <= 0) {
    throw error("'{}' is not a positive number of seconds", text);
  }
  return seconds;
}

uint64_t parse_count(std::string_view text) {
  if (const std::optional<uint64_t> count = to_number<uint64_t>(text)) {
    return *count;
  }
  throw error("'{}' is not a whole number from 0 to {}", text, UINT64_MAX);
}

} // namespace ptxrt::cli
