// The `sort` option: orders calls by their origin, and keeps each thread's calls in order.
//
// Calls arrive a warp at a time, so only segments of one warp's calls from one place are indexed
// and sorted. That keeps the memory close to the size of the text:
//
//   text:   | lane, length, bytes | lane, length, bytes | end | lane, length, bytes | end | ...
//   index:    ^ segment                                         ^ segment
#pragma once

#include "loader/printf/lines/joiner.hpp"
#include "mapping.hpp"

#include <deque>

namespace ptxrt::loader {

class call_sorter {
public:
  static constexpr int offset_bits = 35;

  /// `limit` is at most 2^offset_bits.
  explicit call_sorter(size_t limit) : text_(limit) {}

  /// Returns false, and keeps nothing, if the call would pass the limit.
  bool add(const origin &from, std::string_view text);
  /// Passes all calls on, and forgets them. `ends_lines` says that no thread will print more.
  void flush_to(line_joiner &next, bool ends_lines);

private:
  static constexpr int launch_bits = 24;

  struct segment {
    uint64_t block;
    uint64_t launch : launch_bits; ///< An index into `launches_`.
    uint64_t warp : 5;
    uint64_t offset : offset_bits;
    const source_location *where;
  };

  origin first_lane_of(const segment &calls) const;
  /// Passes on the calls in these segments, which are all those of one warp.
  template <class Segments>
  void flush_warp(const Segments &warp, line_joiner &next, bool ends_lines) const;
  /// Calls `visit` with each call's lane and text.
  template <class Visit> void for_each_call(const segment &calls, Visit visit) const;

  mapping text_;
  size_t used_ = 0;
  /// A vector would hold two copies while it grows.
  std::deque<segment> segments_;
  std::deque<launch_identity> launches_;
};

} // namespace ptxrt::loader
