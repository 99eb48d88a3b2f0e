#include "loader/printf/lines/writer.hpp"

#include <fmt/core.h>

namespace ptxrt::loader {
namespace {

constexpr size_t max_boxes_shown = 4;

/// Writes the ranges of x, y and z, such as `0-255,3,0-224/32`.
char *write_ranges(char *at, std::span<const index_range, 3> axes) {
  for (const auto &[first, last, step] : axes) {
    at = format::write_decimal(at, first);
    if (last != first) {
      at = format::write_decimal(write_text(at, "-"), last);
    }
    if (step != 1) {
      at = format::write_decimal(write_text(at, "/"), step);
    }
    *at++ = ',';
  }
  return at - 1;
}

class text_writer final : public line_writer {
public:
  text_writer(format::text_buffer &out, const line_options &settings)
      : out_(out), has_place_(settings.where), has_prefix_(settings.prefix),
        has_colour_(settings.colour) {}

  void write(const origin &from, std::string_view text) override {
    append_place(from.where);
    if (has_prefix_) {
      char *at = open_bracket(out_.room_for(3 * index_room));
      at = write_index(write_text(at, "block ("), from.block_index());
      at = write_index(write_text(at, ") thread ("), from.thread_index());
      out_.keep_up_to(close_bracket(write_text(at, ")")));
    }
    end_with(text);
  }

  void write_collapsed(const collapsed_origin &from, std::string_view text) override {
    append_place(from.where);
    const std::span shown = from.threads.first(std::min(from.threads.size(), max_boxes_shown));
    char *at = open_bracket(out_.room_for((7 * shown.size() + 1) * index_room));
    at = format::write_decimal(at, from.count);
    for (const thread_box &box : shown) {
      *at++ = &box == shown.data() ? 'x' : ';';
      at = write_ranges(write_text(at, " block ("), std::span(box).last<3>());
      at = write_ranges(write_text(at, ") thread ("), std::span(box).first<3>());
      *at++ = ')';
    }
    if (const size_t hidden = from.threads.size() - shown.size(); hidden != 0) {
      at = write_text(format::write_decimal(write_text(at, "; "), hidden), " more range(s)");
    }
    out_.keep_up_to(close_bracket(at));
    end_with(text);
  }

private:
  char *open_bracket(char *at) const {
    return has_colour_ ? write_text(at, "\33[36m[") : write_text(at, "[");
  }
  char *close_bracket(char *at) const {
    return has_colour_ ? write_text(at, "]\33[0m ") : write_text(at, "] ");
  }

  void append_place(const source_location *where) {
    if (has_place_) {
      out_.append(places_.get(where, [&] {
        // addr2line writes an unknown place so.
        const std::string place =
            where != nullptr ? fmt::format("{}:{}:", where->file, where->line) : "??:0:";
        return has_colour_ ? "\33[36m" + place + "\33[0m " : place + " ";
      }));
    }
  }

  void end_with(std::string_view text) {
    // Appending in slices lets the buffer flush part of a huge line before it copies the rest.
    for (constexpr size_t slice = size_t{1} << 20; text.size() > slice; text.remove_prefix(slice)) {
      out_.append(text.substr(0, slice));
    }
    out_.keep_up_to(write_text(write_text(out_.room_for(text.size() + 1), text), "\n"));
    out_.flush_if_full();
  }

  format::text_buffer &out_;
  bool has_place_;
  bool has_prefix_;
  bool has_colour_;
  text_by_place places_;
};

} // namespace

std::unique_ptr<line_writer> make_text_writer(format::text_buffer &out,
                                              const line_options &settings) {
  return std::make_unique<text_writer>(out, settings);
}

} // namespace ptxrt::loader
