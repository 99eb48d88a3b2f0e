// What `line_options` asks for, as stages of which each but the joiner and the writer is optional:
//
//   calls -> sorter -> joiner -> collapser -> writer
//
// Sorting comes before joining, so that a million unfinished lines cost no more than their text.
#pragma once

#include "loader/printf/lines/collapser.hpp"
#include "loader/printf/lines/sorter.hpp"

#include <set>

namespace ptxrt::loader {

class line_pipeline {
public:
  /// `notify` takes a sentence, once for each stage that reaches the limit on its memory.
  line_pipeline(const line_options &settings, std::unique_ptr<line_writer> writer,
                format::text_sink notify);
  line_pipeline(const line_pipeline &) = delete;
  line_pipeline &operator=(const line_pipeline &) = delete;

  void add(const origin &from, std::string_view text);
  /// Writes it at once, after the thread's unfinished line.
  void add_assertion(const origin &from, const assertion &failed);
  /// Writes all that is held back, and ends unfinished lines.
  void finish();

private:
  void take_line(const origin &from, std::string_view text);
  void note_limit(std::string_view holder, std::string_view consequence);

  size_t limit_;
  format::text_sink notify_;
  std::set<std::string_view> at_limit_;
  std::optional<call_sorter> sorter_;
  line_joiner joiner_;
  std::optional<line_collapser> collapser_;
  std::unique_ptr<line_writer> writer_;
};

} // namespace ptxrt::loader
