#include "loader/printf/call_filter.hpp"

#include "loader/support/error.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <span>

namespace ptxrt::loader {
namespace {

uint32_t parse_index(std::string_view digits) {
  uint32_t value = 0;
  const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
  if (problem == std::errc::result_out_of_range) {
    throw error("an index is at most {}", UINT32_MAX);
  }
  if (problem != std::errc() || end != digits.end()) {
    throw error("each axis takes an index from 0, a range or *, as in 3, 0-7 or 2,0-1");
  }
  return value;
}

abi::index_range parse_range(std::string_view axis) {
  if (axis == "*") {
    return {};
  }
  const size_t dash = axis.find('-');
  const uint32_t first = parse_index(axis.substr(0, dash));
  const uint32_t last = dash == std::string_view::npos ? first : parse_index(axis.substr(dash + 1));
  if (last < first) {
    throw error("the range {} runs backwards; write {}-{}", axis, last, first);
  }
  return {.first = first, .count = last - first + 1};
}

void parse_axes(std::string_view subject, std::string_view text,
                std::span<abi::index_range, 3> axes) try {
  for (size_t count = 0; const auto axis : std::views::split(text, ',')) {
    if (count == axes.size()) {
      throw error(
          "commas part the axes x, y and z, so there are at most three; a range is written 0-7");
    }
    axes[count++] = parse_range({axis.begin(), axis.end()});
  }
} catch (const error &reason) {
  throw error("cannot filter by {} '{}': {}", subject, text, reason.what());
}

} // namespace

abi::call_filter parse_filter(std::string_view only_block, std::string_view only_thread) {
  abi::call_filter filter = {};
  parse_axes("block", only_block, filter.block);
  parse_axes("thread", only_thread, filter.thread);
  return filter;
}

bool passes_any(const abi::call_filter &filter, const launch_shape &shape) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return filter.block[axis].first < shape.grid[axis] &&
           filter.thread[axis].first < shape.block[axis];
  });
}

} // namespace ptxrt::loader
