#include "loader/printf/call_filter.hpp"

#include "loader/support/error.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

namespace ptxrt::loader {
namespace {

/// One of a filter's two texts.
struct filter_text {
  std::string_view subject;
  std::string_view whole;

  [[noreturn]] void fail(std::string_view reason) const {
    throw error("cannot filter by {} '{}': {}", subject, whole, reason);
  }

  uint32_t index(std::string_view digits) const {
    uint32_t value = 0;
    const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
    if (problem == std::errc::result_out_of_range) {
      fail(fmt::format("an index is at most {}", UINT32_MAX));
    }
    if (problem != std::errc() || end != digits.end()) {
      fail("each axis takes an index from 0, a range or *, as in 3, 0-7 or 2,0-1");
    }
    return value;
  }

  abi::index_range range(std::string_view axis) const {
    if (axis == "*") {
      return {};
    }
    const size_t dash = axis.find('-');
    const uint32_t first = index(axis.substr(0, dash));
    const uint32_t last = dash == std::string_view::npos ? first : index(axis.substr(dash + 1));
    if (last < first) {
      fail(fmt::format("the range {} runs backwards; write {}-{}", axis, last, first));
    }
    return {.first = first, .count = last - first + 1};
  }

  void parse(std::span<abi::index_range, 3> axes) const {
    if (whole.empty()) {
      return;
    }
    std::string_view rest = whole;
    for (abi::index_range &axis : axes) {
      const size_t comma = rest.find(',');
      axis = range(rest.substr(0, comma));
      if (comma == std::string_view::npos) {
        return;
      }
      rest.remove_prefix(comma + 1);
    }
    fail("commas part the axes x, y and z, so there are at most three; a range is written 0-7");
  }
};

} // namespace

abi::call_filter parse_filter(std::string_view only_block, std::string_view only_thread) {
  abi::call_filter filter = {};
  filter_text{"block", only_block}.parse(filter.block);
  filter_text{"thread", only_thread}.parse(filter.thread);
  return filter;
}

bool passes_any(const abi::call_filter &filter, const launch_shape &shape) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return filter.block[axis].first < shape.grid[axis] &&
           filter.thread[axis].first < shape.block[axis];
  });
}

} // namespace ptxrt::loader
