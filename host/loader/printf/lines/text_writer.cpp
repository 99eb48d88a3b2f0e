#include "loader/printf/lines/writer.hpp"

#include <fmt/core.h>

namespace ptxrt::loader {
namespace {

constexpr size_t max_boxes_shown = 4;

/// Appends the ranges of x, y and z, such as `0-255,3,0-224/32`.
void append_ranges(format::text_buffer &out, std::span<const index_range, 3> axes) {
  char *end = out.room_for(9 * format::number_room);
  for (const auto &[first, last, step] : axes) {
    end = format::write_decimal(end, first);
    if (last != first) {
      *end++ = '-';
      end = format::write_decimal(end, last);
    }
    if (step != 1) {
      *end++ = '/';
      end = format::write_decimal(end, step);
    }
    *end++ = ',';
  }
  out.keep_up_to(end - 1);
}

class text_writer final : public line_writer {
public:
  text_writer(format::text_buffer &out, const line_options &settings)
      : out_(out), has_prefix_(settings.prefix), opening_(settings.colour ? "\33[36m[" : "["),
        closing_(settings.colour ? "]\33[0m " : "] ") {}

  void write(const origin &from, std::string_view text) override {
    if (has_prefix_) {
      out_.append(opening_);
      out_.append("block (");
      append_index(out_, from.block_index());
      out_.append(") thread (");
      append_index(out_, from.thread_index());
      out_.append(")");
      out_.append(closing_);
    }
    end_with(text);
  }

  void write_collapsed(const launch_identity & /*launch*/, uint64_t count,
                       std::span<const thread_box> threads, std::string_view text) override {
    out_.append(opening_);
    out_.keep_up_to(format::write_decimal(out_.room_for(format::number_room), count));
    const size_t shown = std::min(threads.size(), max_boxes_shown);
    for (const thread_box &box : threads.first(shown)) {
      out_.append(&box == threads.data() ? "x block (" : "; block (");
      append_ranges(out_, std::span(box).last<3>());
      out_.append(") thread (");
      append_ranges(out_, std::span(box).first<3>());
      out_.append(")");
    }
    if (shown != threads.size()) {
      out_.append(fmt::format("; {} more range(s)", threads.size() - shown));
    }
    out_.append(closing_);
    end_with(text);
  }

private:
  void end_with(std::string_view text) {
    // Appending in slices lets the buffer flush part of a huge line before it copies the rest.
    constexpr size_t slice = size_t{1} << 20;
    for (size_t at = 0; at < text.size(); at += slice) {
      out_.append(text.substr(at, slice));
    }
    out_.append("\n");
    out_.flush_if_full();
  }

  format::text_buffer &out_;
  bool has_prefix_;
  std::string_view opening_;
  std::string_view closing_;
};

} // namespace

std::unique_ptr<line_writer> make_text_writer(format::text_buffer &out,
                                              const line_options &settings) {
  return std::make_unique<text_writer>(out, settings);
}

} // namespace ptxrt::loader
