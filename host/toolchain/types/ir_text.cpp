#include "toolchain/types/ir_text.hpp"

namespace ptxrt::toolchain {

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
