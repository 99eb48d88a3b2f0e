#include "format/field.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <span>

namespace ptxrt::format {
namespace {

/// A field is: spaces, sign, prefix, zeros, digits, spaces.
struct field {
  std::string_view sign;
  std::string_view prefix;
  size_t zeros = 0;
  std::string_view body;
  bool pads_with_zeros = false;
};

void print_field(text_buffer &out, const abi::conversion &spec, const field &parts) {
  const auto put = [](char *at, std::string_view text) {
    return text.empty() ? at : std::copy(text.begin(), text.end(), at);
  };
  char *const start = out.room_for(parts.sign.size() + parts.prefix.size() + parts.zeros +
                                   parts.body.size() + std::max(spec.width, 0));
  char *const digits = put(put(start, parts.sign), parts.prefix);
  char *const end = put(std::fill_n(digits, parts.zeros, '0'), parts.body);
  out.keep_up_to(end - start < spec.width
                     ? pad(spec, start, parts.pads_with_zeros ? digits : nullptr, end)
                     : end);
}

std::string_view sign_of(const abi::conversion &spec, bool negative) {
  return negative ? "-" : spec.plus ? "+" : spec.space ? " " : "";
}

/// The text in [first, last), in the case of the specifier.
std::string_view in_specifier_case(const abi::conversion &spec, char *first, char *last) {
  if (spec.specifier < 'a') {
    for (char &letter : std::span(first, last)) {
      letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
  }
  return {first, last};
}

void print_magnitude(text_buffer &out, const abi::conversion &spec, std::string_view sign,
                     uint64_t magnitude) {
  const char letter = spec.specifier;
  const int base = letter == 'o' ? 8 : letter == 'b' ? 2 : letter == 'x' || letter == 'X' ? 16 : 10;
  std::array<char, 64> digits; // NOLINT(*-member-init): to_chars fills it
  field parts = {.sign = sign, .pads_with_zeros = spec.zero && spec.precision < 0};
  if (magnitude != 0 || spec.precision != 0) {
    parts.body = in_specifier_case(
        spec, digits.begin(), std::to_chars(digits.begin(), digits.end(), magnitude, base).ptr);
  }
  parts.zeros = std::max(spec.precision - static_cast<int32_t>(parts.body.size()), 0);
  if (spec.alternate && base == 8 && parts.zeros == 0 && parts.body != "0") {
    parts.zeros = 1;
  } else if (spec.alternate && magnitude != 0 && (base == 16 || base == 2)) {
    parts.prefix = letter == 'x' ? "0x" : letter == 'X' ? "0X" : "0b";
  }
  print_field(out, spec, parts);
}

/// For hexadecimal floats, `#`, infinities, NaNs and very long fields.
void print_with_snprintf(text_buffer &out, const abi::conversion &spec, double value) {
  std::string format = "%";
  for (const auto &[is_set, flag] : {std::pair(spec.left, '-'),
                                     {spec.plus, '+'},
                                     {spec.space, ' '},
                                     {spec.alternate, '#'},
                                     {spec.zero, '0'}}) {
    format.append(is_set ? 1 : 0, flag);
  }
  format.append("*.*").push_back(spec.specifier);

  constexpr size_t longest_integer_part = 320;
  const int width = std::max(spec.width, 0);
  std::string text(width + std::max(spec.precision, 0) + longest_integer_part, '\0');
  // The host program may have chosen a locale with a decimal comma.
  static auto *const c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  auto *const previous = uselocale(c_locale);
  text.resize(
      std::snprintf(text.data(), text.size(), format.c_str(), width, spec.precision, value));
  uselocale(previous);
  out.append(text);
}

} // namespace

char *pad(const abi::conversion &spec, char *start, char *digits, char *end) {
  const ptrdiff_t padding = spec.width - (end - start);
  const bool with_zeros = digits != nullptr && !spec.left;
  char *const gap = spec.left ? end : with_zeros ? digits : start;
  std::copy_backward(gap, end, end + padding);
  std::fill_n(gap, padding, with_zeros ? '0' : ' ');
  return end + padding;
}

void print_text(text_buffer &out, const abi::conversion &spec, std::string_view text) {
  print_field(out, spec, {.body = text});
}

void print_integer(text_buffer &out, const abi::conversion &spec, uint64_t bits) {
  using enum abi::length;
  const int unused = spec.size == wide ? 0 : spec.size == plain ? 32 : spec.size == h ? 48 : 56;
  if (spec.specifier == 'd' || spec.specifier == 'i') {
    const int64_t value = static_cast<int64_t>(bits << unused) >> unused;
    const auto pattern = static_cast<uint64_t>(value);
    print_magnitude(out, spec, sign_of(spec, value < 0), value < 0 ? -pattern : pattern);
  } else {
    print_magnitude(out, spec, "", bits << unused >> unused);
  }
}

void print_pointer(text_buffer &out, abi::conversion spec, uint64_t address) {
  if (address == 0) {
    print_text(out, spec, "(nil)");
    return;
  }
  spec.specifier = 'x';
  spec.alternate = true;
  print_magnitude(out, spec, sign_of(spec, false), address);
}

void print_float(text_buffer &out, abi::conversion spec, double value) {
  const char letter = static_cast<char>(spec.specifier | 32);
  // A higher precision would give the same text, more slowly.
  constexpr int32_t most_significant_digits = 767;
  if (!std::isfinite(value) || (letter == 'g' && !spec.alternate)) {
    spec.precision = std::min(spec.precision, most_significant_digits);
  }
  if (letter != 'a' && !spec.alternate && std::isfinite(value)) {
    using enum std::chars_format;
    std::array<char, 128> digits; // NOLINT(*-member-init): to_chars fills it
    const auto [end, problem] = std::to_chars(digits.begin(), digits.end(), std::fabs(value),
                                              letter == 'f'   ? fixed
                                              : letter == 'e' ? scientific
                                                              : general,
                                              spec.precision < 0 ? 6 : spec.precision);
    if (problem == std::errc()) {
      print_field(out, spec,
                  {.sign = sign_of(spec, std::signbit(value)),
                   .body = in_specifier_case(spec, digits.begin(), end),
                   .pads_with_zeros = spec.zero});
      return;
    }
  }
  print_with_snprintf(out, spec, value);
}

} // namespace ptxrt::format
