// The grammar of a printf conversion. Device and host both parse with it, so they cannot disagree
// about a call's arguments.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

enum class operand : uint8_t { none, word, double_word, string, wide_string };

enum class length : uint8_t { plain, hh, h, wide };

struct conversion {
  static constexpr int32_t absent = -1;
  static constexpr int32_t star = -2; ///< An argument gives the value.

  uint32_t end = 0; ///< The index just past the conversion.
  int32_t width = absent;
  int32_t precision = absent;
  bool left = false;
  bool plus = false;
  bool space = false;
  bool alternate = false;
  bool zero = false;
  length size = length::plain;
  char specifier = 0; ///< Zero for an unknown conversion, which takes no arguments.
  operand value = operand::none;

  PTXRT_HOST_DEVICE constexpr uint32_t stars() const {
    return (width == star ? 1U : 0U) + (precision == star ? 1U : 0U);
  }
  PTXRT_HOST_DEVICE constexpr uint32_t argument_count() const {
    return stars() + (value == operand::none ? 0 : 1);
  }
  PTXRT_HOST_DEVICE constexpr uint32_t word_count() const {
    return argument_count() + (value > operand::word ? 1 : 0);
  }
};

namespace detail {

PTXRT_HOST_DEVICE constexpr bool take_flag(conversion &result, char ch) {
  result.left |= ch == '-';
  result.plus |= ch == '+';
  result.space |= ch == ' ';
  result.alternate |= ch == '#';
  result.zero |= ch == '0';
  // glibc's grouping and locale-digit flags change nothing in the C locale.
  return ch == '-' || ch == '+' || ch == ' ' || ch == '#' || ch == '0' || ch == '\'' || ch == 'I';
}

/// A number too large for an int saturates.
PTXRT_HOST_DEVICE constexpr int32_t take_digits(const char *format, uint32_t &at,
                                                int32_t if_missing) {
  const uint32_t start = at;
  int32_t number = 0;
  for (; format[at] >= '0' && format[at] <= '9'; ++at) {
    number = number >= INT32_MAX / 10 ? INT32_MAX : number * 10 + (format[at] - '0');
  }
  return at == start ? if_missing : number;
}

/// Reads `*` or digits.
PTXRT_HOST_DEVICE constexpr int32_t take_number(const char *format, uint32_t &at,
                                                int32_t if_missing) {
  if (format[at] == '*') {
    ++at;
    return conversion::star;
  }
  return take_digits(format, at, if_missing);
}

PTXRT_HOST_DEVICE constexpr length take_length(const char *format, uint32_t &at) {
  const char first = format[at];
  if (first == 'h' || first == 'l') {
    const bool doubled = format[++at] == first;
    at += doubled ? 1 : 0;
    return first == 'l' ? length::wide : doubled ? length::hh : length::h;
  }
  if (first == 'j' || first == 'z' || first == 't' || first == 'L') {
    ++at;
    return length::wide;
  }
  return length::plain;
}

/// A set of letters as a bit mask, so that the device tests one bit and needs no jump table.
consteval uint64_t letter_set(const char *letters) {
  uint64_t set = 0;
  for (; *letters != 0; ++letters) {
    set |= uint64_t{1} << (*letters - 'A');
  }
  return set;
}

PTXRT_HOST_DEVICE constexpr operand operand_of(char specifier, length size) {
  const auto index = static_cast<uint8_t>(specifier - 'A');
  const uint64_t letter = index < 64 ? uint64_t{1} << index : 0;
  if ((letter & letter_set("diuoxXb")) != 0) {
    return size == length::wide ? operand::double_word : operand::word;
  }
  if ((letter & letter_set("fFeEgGaApn")) != 0) {
    return operand::double_word;
  }
  if (specifier == 's') {
    return size == length::wide ? operand::wide_string : operand::string;
  }
  return specifier == 'c' ? operand::word : operand::none;
}

/// Ends a conversion whose last letter is at `at`.
PTXRT_HOST_DEVICE constexpr void take_specifier(conversion &result, char specifier, uint32_t at) {
  result.end = specifier == 0 ? at : at + 1;
  result.value = operand_of(specifier, result.size);
  if (result.value != operand::none || specifier == '%') {
    result.specifier = specifier;
  } else {
    result.width = result.precision = conversion::absent;
  }
}

} // namespace detail

/// Parses the conversion whose `%` is at `format[at]`. It never reads past a terminator.
PTXRT_HOST_DEVICE constexpr conversion parse_conversion(const char *format, uint32_t at) {
  conversion result;
  for (++at; detail::take_flag(result, format[at]);) {
    ++at;
  }
  result.width = detail::take_number(format, at, conversion::absent);
  if (format[at] == '.') {
    ++at;
    result.precision = detail::take_number(format, at, 0);
  }
  result.size = detail::take_length(format, at);
  detail::take_specifier(result, format[at], at);
  return result;
}

} // namespace ptxrt::abi
