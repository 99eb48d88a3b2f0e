// Splits text, and reads numbers from it.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <vector>

namespace ptxrt::toolchain {

/// Null unless all of `text` is one number in range.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  Number value = {};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base...);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// The parts between any of `separators`, without the spaces around them.
std::vector<std::string> split(std::string_view text, const char *separators);
/// Splits at each separator that is outside brackets. Empty parts are left out.
std::vector<std::string> split_outside(std::string_view text, char separator,
                                       std::string_view openers, std::string_view closers);

} // namespace ptxrt::toolchain
