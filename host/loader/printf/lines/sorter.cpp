#include "loader/printf/lines/sorter.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace ptxrt::loader {
namespace {

constexpr uint32_t lanes_per_warp = 32;
constexpr std::byte end_of_stretch{0xFF};
/// Stands for a length that does not fit in its byte, and follows it.
constexpr uint8_t long_call = 0xFF;
constexpr size_t most_bytes_beside_text = 2 + sizeof(size_t) + sizeof end_of_stretch;

} // namespace

origin call_sorter::first_lane_of(const stretch &calls) const {
  return {launches_[calls.launch], calls.block, static_cast<uint32_t>(calls.warp) * lanes_per_warp};
}

bool call_sorter::add(const origin &from, std::string_view text) {
  const size_t index_size =
      (stretches_.size() + 1) * sizeof(stretch) + (launches_.size() + 1) * sizeof from.launch;
  if (used_ + text.size() + most_bytes_beside_text + index_size > text_.size() ||
      launches_.size() >> launch_bits != 0) {
    return false;
  }
  const bool is_other_launch = launches_.empty() || launches_.back() != from.launch;
  if (is_other_launch) {
    launches_.push_back(from.launch);
  }
  const uint32_t warp = from.thread / lanes_per_warp;
  if (is_other_launch || stretches_.back().block != from.block || stretches_.back().warp != warp) {
    stretches_.push_back({from.block, launches_.size() - 1, warp, used_});
  } else {
    used_ -= sizeof end_of_stretch;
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
  append(&end_of_stretch, sizeof end_of_stretch);
  return true;
}

template <class Visit> void call_sorter::for_each_call(const stretch &calls, Visit visit) const {
  for (const std::byte *next = text_.data() + calls.offset; *next != end_of_stretch;) {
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

void call_sorter::pass_on(line_joiner &next, bool ends_lines) {
  const auto warp_of = [&](const stretch &calls) {
    return std::tuple<uint32_t, uint64_t, uint64_t>(launches_[calls.launch].grid_id, calls.block,
                                                    calls.warp);
  };
  std::ranges::sort(stretches_, {}, [&](const stretch &calls) {
    return std::pair(warp_of(calls), uint64_t{calls.offset});
  });
  for (auto first = stretches_.begin(); first != stretches_.end();) {
    const auto last = std::find_if(first, stretches_.end(), [&](const stretch &calls) {
      return warp_of(calls) != warp_of(*first);
    });
    // One pass over the warp's calls for each lane needs no memory, however many they are.
    for (uint32_t lane = 0; lane < lanes_per_warp;) {
      origin from = first_lane_of(*first);
      from.thread += lane;
      uint32_t following = lanes_per_warp;
      std::for_each(first, last, [&](const stretch &calls) {
        for_each_call(calls, [&](uint32_t its_lane, std::string_view text) {
          if (its_lane == lane) {
            next.add(from, text);
          } else if (its_lane > lane) {
            following = std::min(following, its_lane);
          }
        });
      });
      if (ends_lines) {
        next.end_line(from);
      }
      lane = following;
    }
    first = last;
  }
  madvise(text_.data(), used_, MADV_DONTNEED);
  used_ = 0;
  stretches_.clear();
  launches_.clear();
}

} // namespace ptxrt::loader
