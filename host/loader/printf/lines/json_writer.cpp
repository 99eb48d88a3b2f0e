#include "loader/printf/lines/writer.hpp"
#include "strings.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ptxrt::loader {
namespace {

/// Invalid UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_ranges(std::span<const index_range> axes) {
  return join(axes, ",", [](const index_range &axis) {
    const auto &[first, last, step] = axis;
    return fmt::format("[{},{},{}]", first, last, step);
  });
}

/// Only strings go through the JSON library, because a tree for each line would be too slow.
class json_writer final : public line_writer {
public:
  json_writer(format::text_buffer &out, launch_numbering number_of)
      : out_(out), number_of_(std::move(number_of)) {}

  void write(const origin &from, std::string_view text) override {
    open(from.launch, from.block_index(), from.thread_index(), "print", text);
    close();
  }

  void write_collapsed(const launch_identity &launch, uint64_t count,
                       std::span<const thread_box> threads, std::string_view text) override {
    const thread_box &box = threads.front();
    open(launch, {box[3].first, box[4].first, box[5].first},
         {box[0].first, box[1].first, box[2].first}, "print", text);
    out_.append(fmt::format(R"(,"count":{},"ranges":[)", count));
    for (const thread_box &each : threads) {
      out_.append(fmt::format(R"({}{{"block":[{}],"thread":[{}]}})", &each == &box ? "" : ",",
                              json_ranges(std::span(each).last(3)),
                              json_ranges(std::span(each).first(3))));
    }
    out_.append("]");
    close();
  }

  void write_assertion(const origin &from, const assertion &failed) override {
    open(from.launch, failed.block, failed.thread, "assert",
         fmt::format("{}:{}: {}: Assertion `{}` failed.", failed.file, failed.line, failed.function,
                     failed.expression));
    close();
  }

private:
  void open(const launch_identity &launch, dim3 block, dim3 thread, std::string_view kind,
            std::string_view text) {
    if (launch != last_launch_) {
      last_launch_ = launch;
      opening_ = fmt::format(R"({{"launch":{},"kernel":{},"block":[)", number_of_(launch.grid_id),
                             launch.kernel != nullptr ? json_string(*launch.kernel) : "null");
    }
    out_.append(opening_);
    append_index(out_, block);
    out_.append(R"(],"thread":[)");
    append_index(out_, thread);
    out_.append(R"(],"kind":")");
    out_.append(kind);
    out_.append(R"(","text":)");
    const std::string string = json_string(text);
    out_.append(string);
    if (string.find("\uFFFD") != std::string::npos) {
      const std::span bytes(reinterpret_cast<const uint8_t *>(text.data()), text.size());
      out_.append(fmt::format(R"(,"hex":"{:02x}")", fmt::join(bytes, "")));
    }
  }

  void close() {
    out_.append("}\n");
    out_.flush_if_full();
  }

  format::text_buffer &out_;
  launch_numbering number_of_;
  std::optional<launch_identity> last_launch_;
  std::string opening_;
};

} // namespace

std::unique_ptr<line_writer> make_json_writer(format::text_buffer &out,
                                              launch_numbering number_of) {
  return std::make_unique<json_writer>(out, std::move(number_of));
}

} // namespace ptxrt::loader
