// String functions that the standard library lacks.
#pragma once

#include <charconv>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>

namespace ptxrt {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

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

/// A C++ name without the template arguments at its end.
inline std::string_view without_template_arguments(std::string_view name) {
  int depth = 0;
  for (size_t at = name.ends_with('>') ? name.size() : 0; at-- != 0;) {
    depth += name[at] == '>' ? 1 : name[at] == '<' ? -1 : 0;
    if (depth == 0) {
      return name.substr(0, at);
    }
  }
  return name;
}

/// A C++ name for a message. If it is long, its innermost template arguments become `...`.
inline std::string shortened_name(std::string_view name) {
  constexpr size_t longest = 80;
  std::string text(name);
  for (int kept = 2; kept >= 0 && text.size() > longest; --kept) {
    text.clear();
    int depth = 0;
    for (const char letter : name) {
      depth -= letter == '>' ? 1 : 0;
      if (depth <= kept) {
        text.append(1, letter).append(letter == '<' && depth == kept ? "..." : "");
      }
      depth += letter == '<' ? 1 : 0;
    }
  }
  return text;
}

/// `fallback` if the variable is unset or empty.
inline std::string_view environment_variable(const char *name, std::string_view fallback = "") {
  const char *const value = std::getenv(name);
  return value == nullptr || *value == 0 ? fallback : value;
}

} // namespace ptxrt
