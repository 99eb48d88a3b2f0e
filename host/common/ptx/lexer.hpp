// Splits PTX text into tokens, and gives parsers a cursor over them.
#pragma once

#include <cstdint>
#include <fmt/core.h>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ptxrt::ptx {

// Limits on PTX input, so that no parser overflows its stack or a size.
inline constexpr size_t max_source_bytes = size_t{256} << 20;
/// Of a name, a number or a string.
inline constexpr size_t max_token_bytes = size_t{64} << 10;
/// Of braces, of an array's dimensions, and of a constant expression.
inline constexpr size_t max_nesting = 64;
inline constexpr uint64_t max_elements = uint64_t{1} << 40;
inline constexpr uint32_t max_alignment = 1 << 20;

/// PTX that is malformed or cannot be run. The message starts with the line.
class error : public std::runtime_error {
public:
  template <class... Args>
  error(uint32_t line, fmt::format_string<Args...> message, Args &&...args)
      : std::runtime_error(
            fmt::format("line {}: {}", line, fmt::format(message, std::forward<Args>(args)...))) {}
};

/// A dot starts a new token, so `ld.global.u32` is a name and two directives.
enum class token_kind : uint8_t { name, directive, number, string, punctuation, end };

struct token {
  token_kind kind;
  uint32_t line;
  std::string_view text;
};

using token_span = std::span<const token>;

/// Throws if the text is too long. `tokenize` calls this; call it earlier to avoid copying such
/// text.
void check_source_size(std::string_view source);

/// The tokens refer to `source`.
std::vector<token> tokenize(std::string_view source);

/// The source text from the start of `first` to the end of `last`.
inline std::string_view text_between(const token &first, const token &last) {
  return {first.text.begin(), last.text.end()};
}

/// Whether two tokens have no space or comment between them.
inline bool touch(const token &first, const token &second) {
  return first.text.end() == second.text.begin();
}

/// Whether the name at `tokens[at]` is an instruction's. A function may be named `abs` or `exit`.
bool is_opcode(token_span tokens, size_t at);

/// Reads tokens in order. Past the last one it gives tokens of kind `end`.
class cursor {
public:
  explicit cursor(token_span tokens);

  const token &peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : end_; }
  /// The token that was consumed last. There must be one.
  const token &previous() const { return *(rest_.data() - 1); }
  bool at(token_kind kind) const { return peek().kind == kind; }
  bool at(std::string_view text) const { return peek().text == text; }
  uint32_t line() const { return peek().line; }

  const token &next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect_name();
  /// The name in a declaration, which unlike an opcode has no suffix.
  std::string_view expect_symbol();
  uint64_t expect_integer(uint64_t most = UINT64_MAX);

  /// Consumes tokens up to, but not including, the next character of `closers` that is outside
  /// nested braces.
  token_span take_until(std::string_view closers);

  [[noreturn]] void fail_expecting(std::string_view wanted) const;

private:
  token_span rest_;
  token end_;
};

} // namespace ptxrt::ptx
