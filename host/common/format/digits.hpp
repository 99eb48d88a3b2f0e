// Writes numbers several digits at a time, with no branch on each. Every function returns the end
// of its text, and may overwrite up to seven bytes after that.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace ptxrt::format {

static_assert(std::endian::native == std::endian::little,
              "a word's low byte is its first character");

inline constexpr int max_fixed_precision = 19;
inline constexpr double fixed_limit = 0x1p52;
/// Enough for any number here, with its sign and the bytes overwritten after it.
inline constexpr size_t number_room = 48;

namespace detail {

/// The characters of 0000 to 9999.
extern const std::array<uint32_t, 10'000> four_digits;

char *write_long_decimal(char *at, uint64_t value, bool is_negative);

} // namespace detail

inline char *write_decimal(char *at, uint64_t value, bool is_negative = false) {
  if (value >= detail::four_digits.size()) {
    return detail::write_long_decimal(at, value, is_negative);
  }
  const int zeros = (value < 10 ? 1 : 0) + (value < 100 ? 1 : 0) + (value < 1000 ? 1 : 0);
  const uint64_t digits = detail::four_digits[value] >> 8 * zeros;
  const uint64_t characters = (digits << 8 | '-') >> (is_negative ? 0 : 8);
  std::memcpy(at, &characters, sizeof characters);
  return at + (is_negative ? 5 : 4) - zeros;
}

inline char *write_signed(char *at, int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return write_decimal(at, value < 0 ? -bits : bits, value < 0);
}

char *write_hexadecimal(char *at, uint64_t value);

/// `%f`, exactly, of a magnitude below `fixed_limit` to at most `max_fixed_precision` places.
char *write_fixed(char *at, double value, int precision);

} // namespace ptxrt::format
