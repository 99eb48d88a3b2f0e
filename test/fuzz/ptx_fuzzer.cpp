// A libFuzzer target for the PTX parser and the linker. Zero bytes split an input into the units of
// a link, as in a program of nvptx-tools. Besides crashes it looks for:
// - an error whose line is not in the text;
// - units that parse, and whose stubs or linked image do not.
#include "cpu/ptx/body.hpp"
#include "cpu/ptx/initializer.hpp"
#include "ptx/link.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

using namespace ptxrt::ptx;

namespace {

void parse_operands(const block &body) {
  for (const auto &statement : body.statements) {
    if (const auto *inner = std::get_if<block>(&statement)) {
      parse_operands(*inner);
    } else if (const auto *each = std::get_if<instruction>(&statement)) {
      each->parse_operands();
    }
  }
}

outline parse_all(std::string_view text) {
  outline code{std::string(text)};
  for (const function &item : code.functions) {
    parse_operands(parse_body(item.body.value_or(token_span{}), code));
  }
  for (const declaration &item : code.variables) {
    evaluate_initializer(item, [](const token &name, bool) { return name.text.size(); });
  }
  code.reachable_from(code.kernels());
  return code;
}

void check_line(const error &problem, std::string_view text) {
  const long line = std::strtol(problem.what() + std::string_view("line ").size(), nullptr, 10);
  if (line < 1 || line > 1 + std::ranges::count(text, '\n')) {
    std::abort();
  }
}

bool is_provided(std::string_view name) { return name == "vprintf"; }

} // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/// Most changes of bytes end in the lexer, so half the time this copies a whole word or statement
/// over another, or in front of it.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 2 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  std::string text(data, data + size);
  const char *separators = random() % 2 == 0 ? " \t\n,;()[]{}" : ";}";
  const auto pick_piece = [&] {
    const size_t start = text.find_last_of(separators, random() % size) + 1;
    return std::pair(start, std::min(text.find_first_of(separators, start), size) - start);
  };
  const auto [from, length] = pick_piece();
  const auto [to, old_length] = pick_piece();
  const size_t inserts = random() % 3 == 0 ? 1 : 0;
  text.replace(to, inserts == 1 ? 0 : old_length, text.substr(from, length + inserts));
  return text.copy(reinterpret_cast<char *>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::vector<link_input> inputs;
  for (std::string_view rest(reinterpret_cast<const char *>(data), size); !rest.empty();) {
    const std::string_view text = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    try {
      inputs.push_back({"unit", parse_all(text)});
    } catch (const error &problem) {
      check_line(problem, text);
      continue;
    }
    parse_all(with_stubs(inputs.back().code, is_provided));
  }
  if (inputs.empty()) {
    return 0;
  }
  try {
    const std::string image = link(inputs, is_provided);
    parse_all(image);
    with_input_lines(fmt::format("PTX line {}", size % 100), image);
  } catch (const link_error &problem) {
    if (*problem.what() != '\'') {
      std::abort();
    }
  }
  return 0;
}
