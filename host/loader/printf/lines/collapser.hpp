// The `collapse` option: keeps each distinct line of a launch once, in order of first appearance.
//
// A million distinct lines are common, so a line costs no allocation of its own: texts lie in an
// arena, and the index is a flat table with linear probing.
#pragma once

#include "loader/printf/lines/writer.hpp"

#include <deque>
#include <memory_resource>

namespace ptxrt::loader {

class line_collapser {
public:
  /// If `separates_places`, equal lines from two places in the source stay apart. Otherwise they
  /// become one line, which has no place.
  explicit line_collapser(bool separates_places) : separates_places_(separates_places) {}

  void add(const origin &from, std::string_view text);
  /// Writes all lines, and forgets them.
  void flush_to(line_writer &next);

  size_t size() const { return size_; }

private:
  struct distinct_line {
    launch_identity launch;
    const source_location *where;
    std::string_view text;
    uint64_t count = 0;
    thread_set threads;
  };

  struct slot {
    uint32_t hash = 0;
    uint32_t number = 0; ///< Of its line, from 1. Zero marks a free slot.
  };

  /// The index is a quarter to a half full, and is held twice while it grows.
  static constexpr size_t bytes_per_line = sizeof(distinct_line) + 6 * sizeof(slot);

  bool is_same(const distinct_line &line, const origin &from, std::string_view text) const;
  distinct_line &find_or_add(const origin &from, std::string_view text);
  void grow_index();

  bool separates_places_;
  std::pmr::monotonic_buffer_resource arena_;
  std::deque<distinct_line> lines_;
  std::vector<slot> index_;       ///< Its size is a power of two.
  distinct_line *last_ = nullptr; ///< Neighbouring threads often repeat it, and need no hash.
  size_t size_ = 0;
};

} // namespace ptxrt::loader
