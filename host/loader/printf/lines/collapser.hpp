// The `collapse` option: keeps each distinct line of a launch once, in order of first appearance.
//
// A million distinct lines are common, so a line costs no allocation of its own: lines lie in an
// arena, and the index is a flat table with linear probing. Its slots miss the cache, so a line is
// looked up only when the next one comes.
#pragma once

#include "loader/printf/lines/huge_page_resource.hpp"
#include "loader/printf/lines/writer.hpp"

namespace ptxrt::loader {

class line_collapser {
public:
  /// If `separates_places`, equal lines from two places in the source stay apart. Otherwise they
  /// become one line, which has no place.
  explicit line_collapser(bool separates_places) : separates_places_(separates_places) {}

  ~line_collapser() { clear(); }
  line_collapser(const line_collapser &) = delete;
  line_collapser &operator=(const line_collapser &) = delete;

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

  struct pending_line {
    origin from;
    uint32_t hash = 0;
    size_t size = 0;
    std::array<char, 256> text;
  };

  /// The index is a quarter to a half full, and is held twice while it grows.
  static constexpr size_t bytes_per_line = sizeof(distinct_line) + 7 * sizeof(slot);

  bool is_same(const distinct_line &line, const origin &from, std::string_view text) const;
  distinct_line &find_or_add(const origin &from, std::string_view text, uint32_t hash);
  void count(distinct_line &line, const origin &from);
  void add_pending();
  void grow_index();
  void clear();

  bool separates_places_;
  huge_page_resource memory_;
  std::pmr::monotonic_buffer_resource arena_{&memory_};
  std::vector<distinct_line *> lines_;     ///< They lie in the arena.
  std::pmr::vector<slot> index_{&memory_}; ///< Its size is a power of two.
  distinct_line *last_ = nullptr; ///< Neighbouring threads often repeat it, and need no hash.
  pending_line pending_ = {};
  bool has_pending_ = false;
  size_t size_ = 0;
};

} // namespace ptxrt::loader
