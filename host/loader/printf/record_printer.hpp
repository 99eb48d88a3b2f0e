// Turns ring records into text for the sinks. It decodes each record (record.hpp), and formats its
// calls either straight into the output buffer or through the line options (lines/pipeline.hpp).
// Text for stderr, failed asserts and reports of lost text go to the diagnostics.
#pragma once

#include "loader/printf/launch_table.hpp"
#include "loader/printf/lines/pipeline.hpp"
#include "loader/printf/lines/tail.hpp"
#include "loader/printf/record.hpp"
#include "loader/support/setting_names.hpp"

namespace ptxrt::loader {

struct output_sinks {
  format::text_sink text;        ///< What kernels print.
  format::text_sink diagnostics; ///< Failed asserts, and reports of what was truncated or damaged.
};

class record_printer {
public:
  static constexpr uint64_t max_assertions_shown = 16;

  explicit record_printer(output_sinks sinks, const line_options &settings = {},
                          std::shared_ptr<launch_table> launches = std::make_shared<launch_table>(),
                          const setting_names &names = {});
  record_printer(const record_printer &) = delete;
  record_printer &operator=(const record_printer &) = delete;

  void print(std::span<const std::byte> record);
  void print_batch(std::span<const std::string_view> records);
  void count_damaged_record() { ++damaged_; }
  /// Delivers the text that no option holds back.
  void deliver_ready() { text_.flush(); }
  /// Delivers all text, and reports what was truncated, damaged or hidden since the last call.
  void deliver_all();
  /// Writes a line of ptxrt's own to the diagnostics.
  void notify(std::string_view sentence);

  site_registry &sites() { return decoder_.sites(); }
  const std::optional<assertion> &first_assertion() const { return first_assertion_; }

private:
  void print_calls(const abi::record_header &header, const std::string *kernel,
                   std::string_view bytes, uint32_t first_rank);
  void add_assertion(const origin &from, assertion failed);
  void show_assertions();
  void show_tail();

  const line_options settings_;
  const std::string_view hold_limit_name_;
  std::shared_ptr<launch_table> launches_;
  format::text_buffer text_;
  format::text_sink diagnostics_;
  format::text_buffer error_text_; ///< For stderr.
  record_decoder decoder_;
  std::optional<call_tail> tail_;
  std::optional<line_pipeline> lines_;
  /// The text of the call that `caller_` made. Its sink gives `lines_` the parts of a long one.
  format::text_buffer call_text_;
  origin caller_;

  std::optional<assertion> first_assertion_;
  std::vector<std::pair<origin, assertion>> held_assertions_;
  uint64_t assertions_shown_ = 0;
  uint64_t assertions_hidden_ = 0;
  uint64_t truncated_ = 0;
  uint64_t damaged_ = 0;
};

} // namespace ptxrt::loader
