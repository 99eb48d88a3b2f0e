#include "toolchain/types/ir_text.hpp"

#include <algorithm>
#include <charconv>

namespace ptxrt::toolchain {

bool consume(std::string_view &text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  text.remove_prefix(is_there ? prefix.size() : 0);
  return is_there;
}

uint64_t consume_number(std::string_view &text) {
  uint64_t value = 0;
  text = {std::from_chars(text.begin(), text.end(), value).ptr, text.end()};
  return value;
}

std::string_view after(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : text.substr(at + mark.size());
}

ir_text::ir_text(std::string_view text) {
  for (; !text.empty(); text = after(text, "\n")) {
    std::string_view line = text.substr(0, text.find('\n'));
    if (line.starts_with("define ") && line.find(" ptx_kernel ") < line.find('@')) {
      kernels.push_back(after(line, "@"));
    } else if (consume(line, "@")) {
      variables.push_back(line);
    } else if (consume(line, "%")) {
      struct_bodies[line.substr(0, line.find(" = type "))] = after(line, " = type ");
    } else if (consume(line, "!")) {
      if (const uint64_t id = consume_number(line); consume(line, " = ")) {
        consume(line, "distinct ");
        metadata[id] = line;
      }
    }
  }
}

} // namespace ptxrt::toolchain
