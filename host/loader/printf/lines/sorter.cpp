#include "loader/printf/lines/sorter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>

namespace ptxrt::loader {
namespace {

constexpr uint32_t lanes_per_warp = 32;
constexpr std::byte end_of_segment{0xFF};
/// This value of the length byte means that the real length follows it.
constexpr uint8_t long_call = 0xFF;
constexpr size_t max_overhead = 2 + sizeof(size_t) + sizeof end_of_segment;

} // namespace

origin call_sorter::first_lane_of(const segment &calls) const {
  return {launches_[calls.launch], calls.block, static_cast<uint32_t>(calls.warp) * lanes_per_warp};
}

bool call_sorter::add(const origin &from, std::string_view text) {
  const size_t index_size =
      (segments_.size() + 1) * sizeof(segment) + (launches_.size() + 1) * sizeof from.launch;
  if (used_ + text.size() + max_overhead + index_size > text_.size() ||
      launches_.size() >> launch_bits != 0) {
    return false;
  }
  const bool is_other_launch = launches_.empty() || launches_.back() != from.launch;
  if (is_other_launch) {
    launches_.push_back(from.launch);
  }
  const uint32_t warp = from.thread / lanes_per_warp;
  if (is_other_launch || segments_.back().block != from.block || segments_.back().warp != warp ||
      segments_.back().where != from.where) {
    segments_.push_back({from.block, launches_.size() - 1, warp, used_, from.where});
  } else {
    used_ -= sizeof end_of_segment;
  }

  const auto append = [&](const void *bytes, size_t size) {
    std::memcpy(text_.data() + used_, bytes, size);
    used_ += size;
  };
  const size_t length = text.size();
  const std::array<uint8_t, 2> head = {static_cast<uint8_t>(from.thread % lanes_per_warp),
                                       static_cast<uint8_t>(std::min<size_t>(length, long_call))};
  append(head.data(), head.size());
  if (length >= long_call) {
    append(&length, sizeof length);
  }
  append(text.data(), length);
  append(&end_of_segment, sizeof end_of_segment);
  return true;
}

template <class Visit> void call_sorter::for_each_call(const segment &calls, Visit visit) const {
  for (const std::byte *next = text_.data() + calls.offset; *next != end_of_segment;) {
    const auto lane = std::to_integer<uint32_t>(*next++);
    auto length = std::to_integer<size_t>(*next++);
    if (length == long_call) {
      std::memcpy(&length, next, sizeof length);
      next += sizeof length;
    }
    visit(lane, std::string_view(reinterpret_cast<const char *>(next), length));
    next += length;
  }
}

template <class Segments>
void call_sorter::flush_warp(const Segments &warp, line_joiner &next, bool ends_lines) const {
  const auto for_all_calls = [&](auto visit) {
    for (const segment &calls : warp) {
      for_each_call(calls, [&](uint32_t lane, std::string_view text) { visit(calls, lane, text); });
    }
  };
  uint32_t lanes = 0;
  bool is_in_order = true;
  for_all_calls([&](const segment &, uint32_t lane, std::string_view) {
    is_in_order &= lanes >> lane <= 1;
    lanes |= 1U << lane;
  });
  origin from = first_lane_of(warp.front());
  const uint32_t first_thread = from.thread;
  from.thread += std::countr_zero(lanes);
  const auto end_line = [&] {
    if (ends_lines) {
      next.end_line(from);
    }
  };
  // One pass over the warp's calls for each lane needs no memory, however many they are.
  for (; lanes != 0; lanes = is_in_order ? 0 : lanes & (lanes - 1)) {
    const uint32_t wanted = std::countr_zero(lanes);
    for_all_calls([&](const segment &calls, uint32_t lane, std::string_view text) {
      if (is_in_order || lane == wanted) {
        if (from.thread != first_thread + lane) {
          end_line();
        }
        from.thread = first_thread + lane;
        from.where = calls.where;
        next.add(from, text);
      }
    });
  }
  end_line();
}

void call_sorter::flush_to(line_joiner &next, bool ends_lines) {
  const auto warp_of = [&](const segment &calls) {
    return std::tuple<uint32_t, uint64_t, uint64_t>(launches_[calls.launch].grid_id, calls.block,
                                                    calls.warp);
  };
  std::ranges::sort(segments_, {}, [&](const segment &calls) {
    return std::pair(warp_of(calls), uint64_t{calls.offset});
  });
  for (auto first = segments_.begin(); first != segments_.end();) {
    const auto last = std::find_if(first, segments_.end(), [&](const segment &calls) {
      return warp_of(calls) != warp_of(*first);
    });
    flush_warp(std::ranges::subrange(first, last), next, ends_lines);
    first = last;
  }
  madvise(text_.data(), used_, MADV_DONTNEED);
  used_ = 0;
  segments_.clear();
  launches_.clear();
}

} // namespace ptxrt::loader
