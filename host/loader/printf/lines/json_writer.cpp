#include "loader/printf/lines/writer.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ptxrt::loader {
namespace {

/// Invalid UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Whether JSON takes the text as it is: it is ASCII, with no control, quote or backslash.
bool needs_no_escape(std::string_view text) {
  const auto is_special = [](auto letters) {
    return (letters < ' ') | (letters == '"') | (letters == '\\');
  };
  // The bytes are signed, so that those past ASCII are below a space too.
  using block = signed char __attribute__((vector_size(16)));
  if (text.size() < sizeof(block)) {
    return std::ranges::none_of(text, [&](signed char letter) { return is_special(letter) != 0; });
  }
  const auto special_at = [&](size_t at) {
    block letters;
    std::memcpy(&letters, text.data() + at, sizeof letters);
    return is_special(letters);
  };
  auto found = special_at(text.size() - sizeof(block));
  for (size_t at = 0; at + sizeof(block) < text.size(); at += sizeof(block)) {
    found |= special_at(at);
  }
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(found);
  return (low | high) == 0;
}

/// The members that name a place, and the end of the object.
std::string closing_for(std::string_view file, uint32_t line) {
  return fmt::format(",\"file\":{},\"line\":{}}}\n", json_string(file), line);
}

/// Writes `[first,last,step]` for each axis.
char *write_json_ranges(char *at, std::span<const index_range, 3> axes) {
  for (const auto &[first, last, step] : axes) {
    at = format::write_decimal(write_text(at, "["), first);
    at = format::write_decimal(write_text(at, ","), last);
    at = write_text(format::write_decimal(write_text(at, ","), step), "],");
  }
  return at - 1;
}

/// Only strings that need escapes go through the JSON library, which takes ten times as long for a
/// line as all the rest.
class json_writer final : public line_writer {
public:
  json_writer(format::text_buffer &out, launch_numbering number_of)
      : out_(out), number_of_(std::move(number_of)) {}

  void write(const origin &from, std::string_view text) override {
    open(from.launch, from.block_index(), from.thread_index(), print_kind, text);
    close(from.where);
  }

  void write_collapsed(const collapsed_origin &from, std::string_view text) override {
    const thread_box &box = from.threads.front();
    open(from.launch, {box[3].first, box[4].first, box[5].first},
         {box[0].first, box[1].first, box[2].first}, print_kind, text);
    char *at = write_text(out_.room_for(2 * format::number_room), R"(,"count":)");
    out_.keep_up_to(write_text(format::write_decimal(at, from.count), R"(,"ranges":)"));
    for (const thread_box &each : from.threads) {
      at = out_.room_for(7 * index_room);
      *at++ = &each == &box ? '[' : ',';
      at = write_json_ranges(write_text(at, R"({"block":[)"), std::span(each).last<3>());
      at = write_json_ranges(write_text(at, R"(],"thread":[)"), std::span(each).first<3>());
      out_.keep_up_to(write_text(at, "]}"));
    }
    out_.append("]");
    close(from.where);
  }

  void write_assertion(const origin &from, const assertion &failed) override {
    open(from.launch, failed.block, failed.thread, R"(],"kind":"assert","text":)",
         fmt::format("{}:{}: {}: Assertion `{}` failed.", failed.file, failed.line, failed.function,
                     failed.expression));
    out_.append(closing_for(failed.file, failed.line));
    out_.flush_if_full();
  }

private:
  static constexpr std::string_view print_kind = R"(],"kind":"print","text":)";

  [[gnu::always_inline]] void open(const launch_identity &launch, dim3 block, dim3 thread,
                                   std::string_view kind, std::string_view text) {
    if (launch != last_launch_) [[unlikely]] {
      start_launch(launch);
    }
    const bool is_plain = needs_no_escape(text);
    char *at = out_.room_for(opening_.size() + 3 * index_room + (is_plain ? text.size() : 0));
    at = write_index(write_text(at, opening_), block);
    at = write_text(write_index(write_text(at, R"(],"thread":[)"), thread), kind);
    if (is_plain) [[likely]] {
      out_.keep_up_to(write_text(write_text(write_text(at, "\""), text), "\""));
    } else {
      out_.keep_up_to(at);
      append_escaped(text);
    }
  }

  void start_launch(const launch_identity &launch) {
    last_launch_ = launch;
    opening_ = fmt::format(R"({{"launch":{},"kernel":{},"block":[)", number_of_(launch.grid_id),
                           launch.kernel != nullptr ? json_string(*launch.kernel) : "null");
  }

  void append_escaped(std::string_view text) {
    const std::string string = json_string(text);
    out_.append(string);
    if (string.find("\uFFFD") != std::string::npos) {
      const std::span bytes(reinterpret_cast<const uint8_t *>(text.data()), text.size());
      out_.append(fmt::format(R"(,"hex":"{:02x}")", fmt::join(bytes, "")));
    }
  }

  [[gnu::always_inline]] void close(const source_location *where) {
    if (where == nullptr) {
      out_.append("}\n");
    } else {
      out_.append(closings_.get(where, [&] { return closing_for(where->file, where->line); }));
    }
    out_.flush_if_full();
  }

  format::text_buffer &out_;
  launch_numbering number_of_;
  std::optional<launch_identity> last_launch_;
  std::string opening_;
  text_by_place closings_;
};

} // namespace

std::unique_ptr<line_writer> make_json_writer(format::text_buffer &out,
                                              launch_numbering number_of) {
  return std::make_unique<json_writer>(out, std::move(number_of));
}

} // namespace ptxrt::loader
