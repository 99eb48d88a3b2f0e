// Runs the format parser on one input, for format_fuzzer.cpp and the unit suite. An input is a
// format, a zero byte, and the bytes of its arguments. Besides crashes it looks for:
// - a host that counts or reads other argument words than the device would send;
// - where C defines the format, text or a count of arguments that differs from glibc's;
// - a conversion that the extended grammar reads differently from the basic one.
#pragma once

#include "format/parsed_format.hpp"

#include <cstdio>
#include <optional>
#include <printf.h>
#include <ptxrt/detail/abi/extended_format.hpp>
#include <stdexcept>
#include <tuple>

namespace ptxrt::fuzz {

class argument_bytes {
public:
  explicit argument_bytes(std::string_view bytes) : bytes_(bytes) {}

  uint32_t word() {
    uint32_t value = 0;
    bytes_.remove_prefix(bytes_.copy(reinterpret_cast<char *>(&value), sizeof value));
    ++words_read;
    return value;
  }
  uint64_t double_word() {
    const uint64_t low = word();
    return low | uint64_t{word()} << 32;
  }
  const char *c_string() {
    constexpr std::array<const char *, 4> choices = {"", "%d", "na\xC3\xAFve and longer", nullptr};
    return choices[double_word() % choices.size()];
  }
  format::string_value string(const abi::conversion &spec) {
    const char *const text = c_string();
    return {std::string_view(text == nullptr ? "" : text).substr(0, spec.precision),
            text == nullptr};
  }

  uint32_t words_read = 0;

private:
  std::string_view bytes_;
};

/// glibc's text for one conversion. Null if C leaves it undefined, or it is too wide to be quick.
inline std::optional<std::string> by_glibc(const std::string &written, argument_bytes &arguments) {
  constexpr int widest = 2000;
  const abi::conversion spec = abi::parse_conversion(written.c_str(), 0);
  const bool is_integer = std::string_view("diuoxXb").find(spec.specifier) != std::string::npos;
  const bool has_l_only = written.find_first_of("hjztL") == std::string::npos &&
                          written.find("ll") == std::string::npos &&
                          std::string_view("cspn%").find(spec.specifier) == std::string::npos;
  bool is_defined = spec.specifier != 0 && spec.specifier != 'n' &&
                    (is_integer || has_l_only || spec.size == abi::length::plain) &&
                    std::max(spec.width, spec.precision) <= widest;
  std::array<int, 2> stars = {};
  for (uint32_t index = 0; index < spec.stars(); ++index) {
    stars[index] = static_cast<int>(arguments.word());
    is_defined &= stars[index] >= -widest && stars[index] <= widest;
  }
  if (!is_defined) {
    return std::nullopt;
  }
  std::array<int, 3> types = {};
  if (parse_printf_format(written.c_str(), types.size(), types.data()) != spec.argument_count()) {
    throw std::logic_error("glibc counts other arguments in " + written);
  }
  const auto print = [&](auto value) {
    std::string text(2 * widest, '\0');
    const auto with = [&](auto... values) {
      return std::snprintf(text.data(), text.size(), written.c_str(), values...);
    };
    text.resize(spec.stars() == 0   ? with(value)
                : spec.stars() == 1 ? with(stars[0], value)
                                    : with(stars[0], stars[1], value));
    return text;
  };
  const int type = types[spec.stars()] & ~PA_FLAG_MASK;
  return spec.value == abi::operand::none   ? print(0)
         : type == PA_STRING                ? print(arguments.c_string())
         : type == PA_DOUBLE                ? print(std::bit_cast<double>(arguments.double_word()))
         : spec.value == abi::operand::word ? print(arguments.word())
                                            : print(arguments.double_word());
}

inline void check_extended(const std::string &text, uint32_t at, const abi::conversion &basic) {
  abi::argument_numbering numbering = {};
  const abi::conversion extended = abi::parse_extended_conversion(text.c_str(), at, numbering);
  const auto fields = [](const abi::conversion &spec) {
    return std::tuple(spec.end, spec.width, spec.precision, spec.left, spec.plus, spec.space,
                      spec.alternate, spec.zero, spec.size, spec.specifier, spec.value);
  };
  const auto taken = abi::part_count - std::ranges::count(numbering.positions, 0U);
  if (extended.end > text.size() || taken != extended.argument_count() ||
      (basic.specifier != 0 &&
       (fields(extended) != fields(basic) || numbering.unnumbered != taken))) {
    throw std::logic_error("the extended grammar misreads " + text.substr(at));
  }
}

/// Throws if a check fails. Returns whether the text could be compared with glibc's.
inline bool check_format_input(std::string_view input) {
  const std::string text(input.substr(0, input.find('\0')));
  const std::string_view bytes = input.substr(std::min(text.size() + 1, input.size()));

  std::optional<std::string> expected = "";
  argument_bytes for_glibc(bytes);
  uint32_t words = 0;
  for (uint32_t at = 0; text[at] != 0;) {
    const abi::conversion spec =
        text[at] == '%' ? abi::parse_conversion(text.c_str(), at) : abi::conversion{.end = at + 1};
    const std::string written = text.substr(at, spec.end - at);
    if (expected) {
      const auto part = text[at] == '%' ? by_glibc(written, for_glibc) : written;
      expected = part ? std::optional(*expected + *part) : std::nullopt;
    }
    if (text[at] == '%') {
      check_extended(text, at, spec);
    }
    words += spec.word_count();
    at = spec.end;
  }

  std::string printed;
  format::text_buffer out([&](std::string_view piece) { printed += expected ? piece : ""; });
  argument_bytes arguments(bytes);
  const format::parsed_format parsed(text, format::grammar::basic);
  parsed.print(out, arguments);
  out.flush();
  if (parsed.word_count() != words || arguments.words_read != words ||
      format::parsed_format(text, format::grammar::no_arguments).word_count() != 0) {
    throw std::logic_error("the host and the device disagree on the words of " + text);
  }
  if (expected && printed != *expected) {
    throw std::logic_error(text + " gives '" + printed + "', and glibc '" + *expected + "'");
  }
  return expected.has_value();
}

} // namespace ptxrt::fuzz
