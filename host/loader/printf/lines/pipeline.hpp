// Applies `line_options` to the text of printf calls. The sorter and the collapser are optional:
//
//   text of each call -> sorter -> joiner -> collapser -> writer (text or JSON)
//
// Sorting comes before joining, so that a million unfinished lines cost no more than their text.
//
// To add a line option:
//   1. Add a field to `line_options` in <ptxrt/host/options.hpp>, and to `needs_pipeline` below. If
//      it delays text, add it to `holds_text_back` too.
//   2. If it changes how a line looks, implement it in the writers (writer.hpp). Otherwise give it
//      a stage in this folder, and connect that in pipeline.cpp.
//   3. Expose it in cli/command_line.cpp, and for C in <ptxrt/host.h> and api/c_api.cpp. For
//      whole programs, list it in common/launcher.cpp.
// A stage sees only the text and its `origin`; more data about a call needs a change to the ring's
// records. Two options act earlier: the filters on the device, and `tail` in record_printer.cpp.
#pragma once

#include "loader/printf/lines/collapser.hpp"
#include "loader/printf/lines/sorter.hpp"

#include <set>

namespace ptxrt::loader {

/// Whether calls go through a `line_pipeline`. Otherwise they are formatted straight into the
/// output.
inline bool needs_pipeline(const line_options &settings) {
  return settings.where || settings.prefix || settings.sort || settings.collapse || settings.json;
}

/// Whether text may be held back until a kernel ends or the user flushes.
inline bool holds_text_back(const line_options &settings) {
  return settings.sort || settings.collapse || settings.tail;
}

/// Whether any option is set. NVIDIA's printf supports none.
inline bool has_line_options(const line_options &settings) {
  return needs_pipeline(settings) || settings.tail || !settings.only_block.empty() ||
         !settings.only_thread.empty() || !settings.only_line.empty();
}

class line_pipeline {
public:
  /// `notify` takes a sentence, once for each stage that reaches the limit on its memory.
  /// `limit_name` is what that sentence calls the limit.
  line_pipeline(const line_options &settings, std::unique_ptr<line_writer> writer,
                format::text_sink notify, std::string_view limit_name);
  line_pipeline(const line_pipeline &) = delete;
  line_pipeline &operator=(const line_pipeline &) = delete;

  void add(const origin &from, std::string_view text);
  /// Writes it at once, after the thread's unfinished line.
  void add_assertion(const origin &from, const assertion &failed);
  /// Writes all that is held back, and ends unfinished lines.
  void finish();

private:
  void add_line(const origin &from, std::string_view text);
  void report_limit(std::string_view holder, std::string_view consequence);

  size_t limit_;
  std::string_view limit_name_;
  format::text_sink notify_;
  std::set<std::string_view> at_limit_;
  std::optional<call_sorter> sorter_;
  line_joiner joiner_;
  std::optional<line_collapser> collapser_;
  std::unique_ptr<line_writer> writer_;
};

} // namespace ptxrt::loader
