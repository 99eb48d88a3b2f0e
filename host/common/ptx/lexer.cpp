#include "ptx/lexer.hpp"

#include "strings.hpp"

#include <algorithm>

namespace ptxrt::ptx {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_word_character(char character) {
  return is_digit(character) || ((character | 32) >= 'a' && (character | 32) <= 'z') ||
         character == '_' || character == '$';
}

size_t word_end(std::string_view text, size_t at) {
  while (at < text.size() && is_word_character(text[at])) {
    ++at;
  }
  return at;
}

size_t directive_size(std::string_view text) {
  size_t size = word_end(text, 1);
  while (text.substr(size).starts_with("::")) {
    size = word_end(text, size + 2);
  }
  return size;
}

size_t number_size(std::string_view text) {
  size_t size = word_end(text, 0);
  if (text.substr(size).starts_with('.')) {
    size = word_end(text, size + 1);
  }
  const bool decimal = text.substr(0, size).find_first_not_of("0123456789.") == size - 1;
  const bool signed_exponent = decimal && (text[size - 1] | 32) == 'e' && size < text.size() &&
                               (text[size] == '+' || text[size] == '-');
  return signed_exponent ? word_end(text, size + 1) : size;
}

size_t string_size(std::string_view text, uint32_t line) {
  for (size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"') {
      return at + 1;
    }
    at += text[at] == '\\' && !text.substr(at + 1).starts_with('\n') ? 1 : 0;
  }
  throw error(line, "a string has no closing quote");
}

/// The size of the white space or comment that `text` starts with.
size_t whitespace_size(std::string_view text, uint32_t line) {
  // The line markers that a C preprocessor leaves are skipped like comments.
  if (text.starts_with("//") || text.starts_with("#line ") ||
      (text.starts_with("# ") && text.size() > 2 && is_digit(text[2]))) {
    return std::min(text.find('\n'), text.size());
  }
  if (text.starts_with("/*")) {
    const size_t close = text.find("*/", 2);
    if (close == std::string_view::npos) {
      throw error(line, "a comment is never closed");
    }
    return close + 2;
  }
  return std::min(text.find_first_not_of(" \t\r\n\f\v"), text.size());
}

/// `.5` and `.5e3` are numbers, and `.2d` is a modifier.
bool starts_with_fraction(std::string_view text) {
  const std::string_view word = text.substr(0, word_end(text, 1));
  return word.size() > 1 && is_digit(word[1]) &&
         word.find_first_not_of("0123456789eE", 1) == std::string_view::npos;
}

token first_token(std::string_view text, uint32_t line) {
  const char first = text[0];
  const bool word_follows = text.size() > 1 && is_word_character(text[1]);
  if (is_digit(first) || (first == '.' && starts_with_fraction(text))) {
    return {token_kind::number, line, text.substr(0, number_size(text))};
  }
  if (is_word_character(first) || (first == '%' && word_follows)) {
    return {token_kind::name, line, text.substr(0, word_end(text, 1))};
  }
  if (first == '.' && word_follows) {
    return {token_kind::directive, line, text.substr(0, directive_size(text))};
  }
  if (first == '"') {
    return {token_kind::string, line, text.substr(0, string_size(text, line))};
  }
  if (first < '!' || first > '~') {
    throw error(line, "the byte {:#04x} is not PTX text", static_cast<uint8_t>(first));
  }
  return {token_kind::punctuation, line, text.substr(0, 1)};
}

} // namespace

void check_source_size(std::string_view source) {
  if (source.size() > max_source_bytes) {
    throw error(1, "the text is longer than the limit of {} MiB", max_source_bytes >> 20);
  }
}

std::vector<token> tokenize(std::string_view source) {
  check_source_size(source);
  std::vector<token> tokens;
  for (uint32_t line = 1; !source.empty();) {
    if (const size_t blank = whitespace_size(source, line); blank != 0) {
      line += std::ranges::count(source.substr(0, blank), '\n');
      source.remove_prefix(blank);
    } else {
      tokens.push_back(first_token(source, line));
      const std::string_view text = tokens.back().text;
      if (text.size() > max_token_bytes) {
        throw error(line, "'{}...' is longer than the limit of {} bytes", text.substr(0, 20),
                    max_token_bytes);
      }
      source.remove_prefix(text.size());
    }
  }
  return tokens;
}

bool is_opcode(token_span tokens, size_t at) {
  const auto is_one_of = [](const token &word, std::initializer_list<std::string_view> texts) {
    return std::ranges::find(texts, word.text) != texts.end();
  };
  if (at + 1 == tokens.size()) {
    return false;
  }
  const token &next = tokens[at + 1];
  if (next.kind == token_kind::directive && touch(tokens[at], next)) {
    return true;
  }
  // These need no modifier, so only their neighbours tell them from operands.
  return is_one_of(tokens[at], {"bra", "brkpt", "call", "exit", "ret", "trap"}) &&
         (next.kind == token_kind::name || is_one_of(next, {";", "("})) &&
         (at == 0 || (tokens[at - 1].kind != token_kind::directive &&
                      !is_one_of(tokens[at - 1], {",", "=", ")", "bra", "call"})));
}

cursor::cursor(token_span tokens)
    : rest_(tokens), end_{token_kind::end, tokens.empty() ? 1 : tokens.back().line, {}} {}

const token &cursor::next() {
  const token &first = peek();
  rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
  return first;
}

bool cursor::accept(std::string_view text) {
  const bool found = at(text);
  if (found) {
    next();
  }
  return found;
}

void cursor::expect(std::string_view text) {
  if (!accept(text)) {
    fail_expecting(fmt::format("'{}'", text));
  }
}

std::string_view cursor::expect_name() {
  if (!at(token_kind::name)) {
    fail_expecting("a name");
  }
  return next().text;
}

std::string_view cursor::expect_symbol() {
  const std::string_view name = expect_name();
  // LLVM passes the dots of an exported name through.
  if (peek().text.starts_with('.') && peek().text.begin() == name.end()) {
    throw error(line(), "a name cannot hold a '.', as '{}{}' does; rename it", name, peek().text);
  }
  return name;
}

uint64_t cursor::expect_integer(uint64_t most) {
  std::string_view digits = peek().text;
  digits.remove_suffix(digits.ends_with('U') ? 1 : 0);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    base = (digits[1] | 32) == 'x' ? 16 : (digits[1] | 32) == 'b' ? 2 : 8;
    digits.remove_prefix(base == 8 ? 1 : 2);
  }
  const std::optional<uint64_t> parsed = to_number<uint64_t>(digits, base);
  if (!at(token_kind::number) || !parsed) {
    fail_expecting("an integer of at most 64 bits");
  }
  const uint64_t value = *parsed;
  if (value > most) {
    fail_expecting(fmt::format("an integer of at most {}", most));
  }
  next();
  return value;
}

token_span cursor::take_until(std::string_view closers) {
  const token_span start = rest_;
  const auto at_closer = [&] {
    return at(token_kind::punctuation) && closers.find(peek().text[0]) != std::string_view::npos;
  };
  for (size_t depth = 0; depth != 0 || !at_closer(); next()) {
    if (at(token_kind::end) || (depth == 0 && at("}"))) {
      fail_expecting(fmt::format("'{}'", depth == 0 ? closers[0] : '}'));
    }
    depth += at("{") ? 1 : 0;
    depth -= at("}") ? 1 : 0;
    if (depth > max_nesting) {
      throw error(line(), "braces are nested more than {} deep", max_nesting);
    }
  }
  return start.first(start.size() - rest_.size());
}

void cursor::fail_expecting(std::string_view wanted) const {
  if (at(token_kind::end)) {
    throw error(line(), "expected {}, but the text ends", wanted);
  }
  throw error(line(), "expected {}, but found '{}'", wanted, peek().text.substr(0, 60));
}

} // namespace ptxrt::ptx
