#include "toolchain/ir/syntax.hpp"

#include "strings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace ptxrt::toolchain::ir {
namespace {

/// Just past the string that opens at `start`. LLVM prints a quote in a string as \22.
size_t end_of_string(std::string_view text, size_t start) {
  return std::min(text.find('"', start + 1), text.size() - 1) + 1;
}

size_t end_of_name(std::string_view text, size_t start) {
  if (text.substr(start).starts_with('"')) {
    return end_of_string(text, start);
  }
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-$._").find(letter) != std::string::npos;
  };
  return std::ranges::find_if_not(text.substr(start), is_in_name) - text.begin();
}

} // namespace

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

size_t find_outside(std::string_view text, std::string_view letters) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (depth == 0 && letters.find(letter) != std::string_view::npos) {
      return at;
    }
    if (letter == '"') {
      at = end_of_string(text, at) - 1;
    } else if (letter == '(' || letter == '[' || letter == '{' || letter == '<') {
      ++depth;
    } else if (letter == ')' || letter == ']' || letter == '}' || letter == '>') {
      --depth;
    }
  }
  return text.size();
}

std::string_view consume_word(std::string_view &text) {
  const std::string_view word = text.substr(0, find_outside(text, " "));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> operands;
  while (!text.empty()) {
    text.remove_prefix(operands.emplace_back(text.substr(0, find_outside(text, ","))).size());
    consume(text, ",");
    consume(text, " ");
  }
  return operands;
}

std::string_view in_parentheses(std::string_view text) {
  text.remove_prefix(std::min(find_outside(text, "(") + 1, text.size()));
  return text.substr(0, find_outside(text, ")"));
}

std::vector<std::string_view> global_names(std::string_view line) {
  std::vector<std::string_view> names;
  size_t at = 0;
  while ((at = line.find_first_of("@\";", at)) != std::string_view::npos && line[at] != ';') {
    const size_t start = line[at] == '@' ? at + 1 : at;
    const size_t end = end_of_name(line, start);
    if (line[at] == '@') {
      names.push_back(line.substr(start, end - start));
    }
    at = end;
  }
  return names;
}

std::string_view unquoted(std::string_view name) {
  return name.size() >= 2 && name.starts_with('"') ? name.substr(1, name.size() - 2) : name;
}

std::string unescaped(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const std::optional<uint8_t> byte =
        consume(text, "\\") ? to_number<uint8_t>(text.substr(0, 2), 16) : std::nullopt;
    bytes += byte ? std::string(1, static_cast<char>(*byte)) : text.substr(0, 1);
    text.remove_prefix(std::min<size_t>(byte ? 2 : 1, text.size()));
  }
  return bytes;
}

std::string replace_words(std::string_view line, const word_replacement &replacement) {
  std::string result;
  while (!line.empty()) {
    const bool has_sigil = line.find_first_of("@%!#$") == 0;
    const size_t length = std::max<size_t>(end_of_name(line, has_sigil ? 1 : 0), 1);
    size_t replaced = length;
    std::optional<std::string> text;
    if (std::isalpha(static_cast<unsigned char>(line[0])) != 0) {
      if (line.substr(length).starts_with('(')) {
        replaced = std::min(length + in_parentheses(line).size() + 2, line.size());
      }
      text = replacement(line.substr(0, replaced));
    }
    if (text && text->empty() && result.ends_with(' ')) {
      result.pop_back();
    }
    result += text ? *text : line.substr(0, length);
    line.remove_prefix(text ? replaced : length);
  }
  return result;
}

std::string without_keyword(std::string_view line, std::string_view keyword) {
  return replace_words(line, [&](std::string_view word) {
    return word.substr(0, word.find('(')) == keyword ? std::optional("") : std::nullopt;
  });
}

} // namespace ptxrt::toolchain::ir
