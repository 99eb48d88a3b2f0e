// String functions that the standard library lacks.
#pragma once

#include <charconv>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>

namespace ptxrt {

/// Null unless all of `text` is one number in range.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  Number value = {};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base...);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// The text of each item, with `separator` between them.
template <class Range, class ToText = std::identity>
std::string join(const Range &items, std::string_view separator, ToText to_text = {}) {
  std::string text;
  std::string_view before;
  for (const auto &item : items) {
    text.append(before).append(std::invoke(to_text, item));
    before = separator;
  }
  return text;
}

/// `fallback` if the variable is unset or empty.
inline std::string_view environment_variable(const char *name, std::string_view fallback = "") {
  const char *const value = std::getenv(name);
  return value == nullptr || *value == 0 ? fallback : value;
}

} // namespace ptxrt
