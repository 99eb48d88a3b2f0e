// Formats a `print` call that host code makes.
#pragma once

#include <cstdio>
#include <cstring>
#include <ptxrt/detail/abi/format.hpp>
#include <string>

namespace ptxrt::detail::printing {

template <class Value> void append_field(std::string &text, const std::string &piece, Value value) {
  const size_t start = text.size();
  const auto size = static_cast<size_t>(std::snprintf(nullptr, 0, piece.c_str(), value));
  text.resize(start + size);
  std::snprintf(text.data() + start, size + 1, piece.c_str(), value);
}

/// The text of a call that was translated and packed as for the device.
inline std::string format_on_host(const void *format_words, const void *packed) {
  const auto *const format = static_cast<const char *>(format_words);
  std::string text;
  size_t offset = 0;
  const auto take = [&]<class Value>(Value value) {
    offset = (offset + sizeof value - 1) / sizeof value * sizeof value;
    std::memcpy(static_cast<void *>(&value), static_cast<const char *>(packed) + offset,
                sizeof value);
    offset += sizeof value;
    return value;
  };
  for (uint32_t at = 0; format[at] != 0;) {
    if (format[at] != '%') {
      text += format[at++];
      continue;
    }
    const abi::conversion field = abi::parse_conversion(format, at);
    const std::string piece(format + at, format + field.end);
    at = field.end;
    if (field.value == abi::operand::none) {
      text += '%';
    } else if (field.value == abi::operand::word) {
      append_field(text, piece, take(0U));
    } else if (field.size == abi::length::wide) {
      append_field(text, piece, take(0ULL));
    } else if (field.specifier == 's' || field.specifier == 'p') {
      append_field(text, piece, take(""));
    } else {
      append_field(text, piece, take(0.0));
    }
  }
  return text;
}

} // namespace ptxrt::detail::printing
