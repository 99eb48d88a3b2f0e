// Takes apart the lines of IR that LLVM prints. They have one definition or instruction each, and
// single spaces between words.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ptxrt::toolchain::ir {

/// Takes `prefix` off `text`, if it is there.
bool consume(std::string_view &text, std::string_view prefix);
/// Takes the digits off the front of `text`. Zero if there are none.
uint64_t consume_number(std::string_view &text);
/// What follows the first `mark`, or nothing.
std::string_view after(std::string_view text, std::string_view mark);

/// The first of `letters` that is outside brackets and quotes, or else the text's size.
size_t find_outside(std::string_view text, std::string_view letters);
/// Takes off the first word and the space after it. A word includes its brackets and quotes, so
/// `<2 x float>` and `range(i32 0, 8)` are one each.
std::string_view consume_word(std::string_view &text);
/// Splits at the commas that are outside brackets and quotes.
std::vector<std::string_view> split_operands(std::string_view text);
/// What the first pair of parentheses holds, outside quotes.
std::string_view in_parentheses(std::string_view text);

/// The global names in a line, as printed but without their @. Strings and comments have none.
std::vector<std::string_view> global_names(std::string_view line);
/// A name without the quotes that it may be printed in.
std::string_view unquoted(std::string_view name);
/// The bytes of a string, in which LLVM writes some as a backslash and two hexadecimal digits.
std::string unescaped(std::string_view text);

/// Replaces each word for which `replacement` has a text, at any depth of brackets but not in
/// strings. Here a word is a keyword, with the parentheses that directly follow it.
using word_replacement = std::function<std::optional<std::string>(std::string_view word)>;
std::string replace_words(std::string_view line, const word_replacement &replacement);
/// Also without the parentheses that follow the keyword.
std::string without_keyword(std::string_view line, std::string_view keyword);

} // namespace ptxrt::toolchain::ir
