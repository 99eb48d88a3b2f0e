#include "format/digits.hpp"

#include <algorithm>
#include <cmath>

namespace ptxrt::format {

constinit const std::array<uint32_t, 10'000> detail::four_digits = []() noexcept {
  std::array<uint32_t, 10'000> characters = {};
  for (uint32_t value = 0; value < characters.size(); ++value) {
    characters[value] = 0x3030'3030 + (value / 1000 | value / 100 % 10 << 8 |
                                       value / 10 % 10 << 16 | value % 10 << 24);
  }
  return characters;
}();

namespace {

constexpr auto powers_of_ten = [] {
  std::array<uint64_t, max_fixed_precision + 1> powers = {1};
  for (size_t exponent = 1; exponent < powers.size(); ++exponent) {
    powers[exponent] = powers[exponent - 1] * 10;
  }
  return powers;
}();

uint64_t eight_digits(uint32_t value) {
  return detail::four_digits[value / 10'000] | uint64_t{detail::four_digits[value % 10'000]} << 32;
}

/// Each step splits all parts in two, until every byte holds one digit.
uint64_t eight_hexadecimal_digits(uint32_t value) {
  constexpr uint64_t in_each_byte = 0x0101'0101'0101'0101;
  uint64_t digits = (value >> 16 | uint64_t{value} << 32) & 0x0000'FFFF'0000'FFFF;
  digits = (digits >> 8 | digits << 16) & 0x00FF'00FF'00FF'00FF;
  digits = (digits >> 4 | digits << 8) & in_each_byte * 15;
  const uint64_t past_nine = (digits + in_each_byte * 6) >> 4 & in_each_byte;
  return digits + in_each_byte * '0' + past_nine * ('a' - '0' - 10);
}

/// Writes the last `count` of eight characters, and at least one.
char *write_last(char *at, uint64_t characters, int count) {
  characters >>= 64 - 8 * count;
  std::memcpy(at, &characters, sizeof characters);
  return at + count;
}

/// Writes exactly `count` digits, from one to twenty.
char *write_padded(char *at, uint64_t value, int count) {
  if (count <= 8) {
    return write_last(at, eight_digits(value), count);
  }
  at = write_padded(at, value / powers_of_ten[8], count - 8);
  return write_last(at, eight_digits(value % powers_of_ten[8]), 8);
}

} // namespace

char *detail::write_long_decimal(char *at, uint64_t value, bool is_negative) {
  *at = '-';
  at += is_negative ? 1 : 0;
  // 1233 / 2^12 is just below log10(2).
  const int count = static_cast<int>(std::bit_width(value)) * 1233 >> 12;
  return write_padded(at, value, count + (value >= powers_of_ten[count] ? 1 : 0));
}

char *write_hexadecimal(char *at, uint64_t value) {
  const int count = (static_cast<int>(std::bit_width(value | 1)) + 3) / 4;
  if (count > 8) {
    at = write_last(at, eight_hexadecimal_digits(value >> 32), count - 8);
  }
  return write_last(at, eight_hexadecimal_digits(static_cast<uint32_t>(value)), std::min(count, 8));
}

char *write_fixed(char *at, double value, int precision) {
  // The magnitude is significand / 2^shift. With a shift of 127 or more every digit is zero, so
  // zero and subnormals need no case of their own.
  const auto bits = std::bit_cast<uint64_t>(std::fabs(value));
  const uint64_t significand = bits << 12 >> 12 | uint64_t{1} << 52;
  const int shift = std::min(1075 - static_cast<int>(bits >> 52), 127);
  const int whole_shift = std::min(shift, 63);
  const uint64_t whole = significand >> whole_shift;

  // This is below 2^117, so nothing is lost before the one rounding, in which a tie goes to even.
  const uint64_t scale = powers_of_ten[precision];
  const auto scaled = static_cast<__uint128_t>(significand - (whole << whole_shift)) * scale;
  const uint64_t is_odd = (precision == 0 ? whole : static_cast<uint64_t>(scaled >> shift)) & 1;
  const auto fraction =
      static_cast<uint64_t>((scaled + (__uint128_t{1} << (shift - 1)) - 1 + is_odd) >> shift);

  const bool carries = fraction == scale;
  at = write_decimal(at, whole + (carries ? 1 : 0), std::signbit(value));
  if (precision == 0) {
    return at;
  }
  *at = '.';
  return write_padded(at + 1, carries ? 0 : fraction, precision);
}

} // namespace ptxrt::format
