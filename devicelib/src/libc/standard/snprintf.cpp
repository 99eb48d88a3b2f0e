// Formats into a buffer on the device. It reads a format with printf's own grammar, so the two give
// the same text, which newlib's formatter would not. The digits of a float are newlib's.
#include "snprintf.h"

#include "conversions.h"
#include "store_integer.hpp"

#include <limits.h>
#include <ptxrt/detail/abi/extended_format.hpp>
#include <ptxrt/detail/abi/utf8.hpp>
#include <string.h>

namespace {

using ptxrt::abi::conversion;
using ptxrt::abi::length;
namespace abi = ptxrt::abi;

/// Counts all text, and keeps what fits.
struct output {
  char *buffer;
  size_t room;
  size_t count = 0;

  __attribute__((noinline)) void fill(char ch, int64_t copies) {
    const size_t end = count + (copies < 0 ? 0 : copies);
#pragma nounroll
    for (size_t at = count; at < end && at < room; ++at) {
      buffer[at] = ch;
    }
    count = end;
  }
  __attribute__((noinline)) void write(const char *text, size_t size) {
#pragma nounroll
    for (size_t at = 0; at < size && count + at < room; ++at) {
      buffer[count + at] = text[at];
    }
    count += size;
  }
  void put(char ch) { fill(ch, 1); }
};

/// What stands before a field's digits: a sign, and the 0 and letter of a base. Zero means none.
struct field_prefix {
  char sign = 0;
  char base = 0;
};

/// Writes all of a field that precedes its body, and returns how many spaces must follow that.
__attribute__((noinline)) int64_t start_field(output &out, const conversion &spec,
                                              int64_t body_size, field_prefix prefix = {},
                                              bool may_pad_with_zeros = false) {
  const int64_t padding =
      spec.width - body_size - (prefix.sign != 0 ? 1 : 0) - (prefix.base != 0 ? 2 : 0);
  const bool has_zeros = may_pad_with_zeros && spec.zero && !spec.left;
  out.fill(' ', spec.left || has_zeros ? 0 : padding);
  out.fill(prefix.sign, prefix.sign != 0 ? 1 : 0);
  if (prefix.base != 0) {
    out.put('0');
    out.put(prefix.base);
  }
  out.fill('0', has_zeros ? padding : 0);
  return spec.left ? padding : 0;
}

void print_text(output &out, const conversion &spec, const char *text, size_t size, char sign = 0) {
  const int64_t spaces = start_field(out, spec, size, {sign});
  out.write(text, size);
  out.fill(' ', spaces);
}

char sign_of(const conversion &spec, bool is_negative) {
  return is_negative ? '-' : spec.plus ? '+' : spec.space ? ' ' : '\0';
}

/// A lower-case letter, in the case of the conversion's.
char in_case(const conversion &spec, int letter) {
  return static_cast<char>(spec.specifier < 'a' ? letter - 32 : letter);
}

int count_digits(uint64_t value, uint32_t base) {
  int count = 0;
  for (; value != 0; value /= base) {
    ++count;
  }
  return count;
}

/// Writes the last `count` digits of `value`.
__attribute__((noinline)) void put_digits(output &out, const conversion &spec, uint64_t value,
                                          uint32_t base, int count) {
#pragma nounroll
  for (size_t at = out.count + count; at-- != out.count; value /= base) {
    const int digit = static_cast<int>(value % base);
    if (at < out.room) {
      out.buffer[at] =
          digit < 10 ? static_cast<char>('0' + digit) : in_case(spec, 'a' + digit - 10);
    }
  }
  out.count += count;
}

void print_integer(output &out, const conversion &spec, uint64_t bits) {
  const char letter = spec.specifier;
  const bool is_signed = letter == 'd' || letter == 'i';
  const int unused = spec.size == length::wide || letter == 'p' ? 0
                     : spec.size == length::plain               ? 32
                     : spec.size == length::h                   ? 48
                                                                : 56;
  const int64_t extended = static_cast<int64_t>(bits << unused) >> unused;
  const bool is_negative = is_signed && extended < 0;
  const uint64_t value = is_negative ? -static_cast<uint64_t>(extended) : bits << unused >> unused;
  const uint32_t base = is_signed || letter == 'u' ? 10
                        : letter == 'o'            ? 8
                        : letter == 'b'            ? 2
                                                   : 16;

  const int count = count_digits(value, base);
  int64_t zeros = (spec.precision < 0 ? 1 : spec.precision) - count;
  zeros = zeros > 0 ? zeros : spec.alternate && base == 8 ? 1 : 0;
  field_prefix prefix = {is_signed || letter == 'p' ? sign_of(spec, is_negative) : '\0'};
  if (letter == 'p' || (spec.alternate && value != 0 && (base == 16 || base == 2))) {
    prefix.base = letter == 'p' ? 'x' : letter;
  }
  const int64_t spaces = start_field(out, spec, zeros + count, prefix, spec.precision < 0);
  out.fill('0', zeros);
  put_digits(out, spec, value, base, count);
  out.fill(' ', spaces);
}

/// The end of `%e` or `%a`, such as "e+05".
struct exponent_suffix {
  char letter;
  int value;

  int digit_count() const {
    const int fewest = letter == 'e' ? 2 : 1;
    const int count = count_digits(__builtin_abs(value), 10);
    return count < fewest ? fewest : count;
  }
  int size() const { return 2 + digit_count(); }
  void put(output &out, const conversion &spec) const {
    out.put(in_case(spec, letter));
    out.put(value < 0 ? '-' : '+');
    put_digits(out, spec, __builtin_abs(value), 10, digit_count());
  }
};

/// `bits` is a finite double without its sign.
void print_hexadecimal(output &out, const conversion &spec, uint64_t bits, char sign) {
  const int field = static_cast<int>(bits >> 52);
  const exponent_suffix exponent = {'p', bits == 0 ? 0 : (field == 0 ? 1 : field) - 1023};
  uint64_t digits = bits << 12 >> 12 | (field == 0 ? 0 : uint64_t{1} << 52);
  int places = 13;
  for (; places > 0 && digits % 16 == 0; --places) {
    digits /= 16;
  }
  const int precision = spec.precision < 0 ? places : spec.precision;
  if (precision < places) {
    const int dropped = (places - precision) * 4;
    digits = (digits + (uint64_t{1} << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    places = precision;
  }
  const int points = precision > 0 || spec.alternate ? 1 : 0;
  const int64_t spaces = start_field(out, spec, int64_t{precision} + 1 + points + exponent.size(),
                                     {sign, in_case(spec, 'x')}, true);
  put_digits(out, spec, digits >> places * 4, 16, 1);
  out.fill('.', points);
  put_digits(out, spec, digits, 16, places);
  out.fill('0', precision - places);
  exponent.put(out, spec);
  out.fill(' ', spaces);
}

/// Writes the digits with indices from `first` up to `last`. Those outside the number are zeros.
__attribute__((noinline)) void put_range(output &out, const decimal_digits &number, int64_t first,
                                         int64_t last) {
  const auto within = [&](int64_t at) { return at < first ? first : at > last ? last : at; };
  const int64_t start = within(0);
  const int64_t end = within(number.count);
  out.fill('0', start - first);
  out.write(number.digits + (start < end ? start : 0), end - start);
  out.fill('0', last - end);
}

/// It is out of line so that only a call with a float touches the scratch space.
__attribute__((noinline)) void print_decimal(output &out, const conversion &spec, double value,
                                             char sign) {
  const int letter = spec.specifier | 32;
  int64_t places = spec.precision < 0 ? 6 : spec.precision;
  const int64_t wanted = letter == 'e' || (letter == 'g' && places == 0) ? places + 1 : places;
  digit_scratch scratch;
  const decimal_digits number =
      value == 0 ? decimal_digits{"", 0, 1}
                 : to_decimal(value, letter == 'f', wanted < INT_MAX ? wanted : INT_MAX, &scratch);

  const exponent_suffix exponent = {'e', number.point - 1};
  const bool is_fixed =
      letter == 'f' || (letter == 'g' && exponent.value >= -4 && exponent.value < wanted);
  const int point = is_fixed ? number.point : 1;
  if (letter == 'g') {
    places = (spec.alternate ? wanted : number.count) - point;
    places = places < 0 ? 0 : places;
  }
  const int whole = point < 1 ? 1 : point;
  const int points = places > 0 || spec.alternate ? 1 : 0;
  const int64_t spaces = start_field(
      out, spec, whole + points + places + (is_fixed ? 0 : exponent.size()), {sign}, true);
  put_range(out, number, point - whole, point);
  out.fill('.', points);
  put_range(out, number, point, point + places);
  if (!is_fixed) {
    exponent.put(out, spec);
  }
  out.fill(' ', spaces);
}

void print_float(output &out, const conversion &spec, uint64_t bits) {
  constexpr uint64_t infinity = uint64_t{0x7ff} << 52;
  const char sign = sign_of(spec, bits >> 63 != 0);
  bits = bits << 1 >> 1;
  if (bits >= infinity) {
    const char *const words = spec.specifier < 'a' ? "INFNAN" : "infnan";
    print_text(out, spec, words + (bits == infinity ? 0 : 3), 3, sign);
  } else if ((spec.specifier | 32) == 'a') {
    print_hexadecimal(out, spec, bits, sign);
  } else {
    print_decimal(out, spec, __builtin_bit_cast(double, bits), sign);
  }
}

/// Writes whole characters, up to `limit` bytes.
void put_wide(output &out, const wchar_t *text, size_t limit) {
  for (; limit != 0 && *text != 0; ++text) {
    const abi::utf8_sequence next = abi::to_utf8(*text);
    if (next.size > limit) {
      return;
    }
    limit -= next.size;
    out.write(reinterpret_cast<const char *>(&next.bytes), next.size);
  }
}

void print_string(output &out, const conversion &spec, const void *text) {
  const size_t limit = spec.precision < 0 ? SIZE_MAX : spec.precision;
  if (text == nullptr) {
    print_text(out, spec, "(null)", limit < 6 ? 0 : 6);
  } else if (spec.size != length::wide) {
    print_text(out, spec, static_cast<const char *>(text),
               strnlen(static_cast<const char *>(text), limit));
  } else {
    output measured = {};
    put_wide(measured, static_cast<const wchar_t *>(text), limit);
    const int64_t spaces = start_field(out, spec, measured.count);
    put_wide(out, static_cast<const wchar_t *>(text), limit);
    out.fill(' ', spaces);
  }
}

void print_value(output &out, const conversion &spec, uint64_t bits) {
  const int letter = spec.specifier | 32;
  if (letter == 's') {
    print_string(out, spec, reinterpret_cast<const void *>(bits));
  } else if (letter == 'c') {
    const auto code = static_cast<uint32_t>(bits);
    const abi::utf8_sequence ch =
        spec.size == length::wide ? abi::to_utf8(code) : abi::utf8_sequence{code, 1};
    print_text(out, spec, reinterpret_cast<const char *>(&ch.bytes), ch.size);
  } else if (letter == 'p' && bits == 0) {
    print_text(out, spec, "(nil)", 5);
  } else if (letter == 'a' || letter == 'e' || letter == 'f' || letter == 'g') {
    print_float(out, spec, bits);
  } else {
    print_integer(out, spec, bits);
  }
}

__attribute__((noinline)) conversion parse(const char *format, uint32_t at,
                                           abi::argument_numbering &numbering) {
  return abi::parse_extended_conversion(format, at, numbering);
}

/// A call's packed arguments. Reading them in order needs no search of the format.
class argument_list {
public:
  argument_list(const char *format, const void *packed)
      : format_(format), packed_(static_cast<const char *>(packed)) {}

  __attribute__((noinline)) uint64_t read(uint32_t position, uint32_t size) {
    const uint32_t offset =
        position == next_position_ ? (next_offset_ + size - 1) & -size : search(position);
    next_position_ = position + 1;
    next_offset_ = offset + size;
    return size == 8 ? *reinterpret_cast<const uint64_t *>(packed_ + offset)
                     : *reinterpret_cast<const uint32_t *>(packed_ + offset);
  }

private:
  uint32_t search(uint32_t position) const {
    return abi::argument_offset(position, [&](auto visit) {
      abi::argument_numbering numbering = {};
      for (uint32_t at = 0; format_[at] != 0;) {
        if (format_[at] != '%') {
          ++at;
          continue;
        }
        const conversion next = parse(format_, at, numbering);
        visit(next.value, numbering.positions[abi::value_part]);
        at = next.end;
      }
    });
  }

  const char *format_;
  const char *packed_;
  uint32_t next_position_ = 1;
  uint32_t next_offset_ = 0;
};

void resolve_stars(conversion &spec, const abi::argument_numbering &numbering,
                   argument_list &arguments) {
  if (spec.width == conversion::star) {
    const auto width =
        static_cast<int32_t>(arguments.read(numbering.positions[abi::width_part], 4));
    spec.left = spec.left || width < 0;
    spec.width = width == INT_MIN ? INT_MAX : __builtin_abs(width);
  }
  if (spec.precision == conversion::star) {
    spec.precision =
        static_cast<int32_t>(arguments.read(numbering.positions[abi::precision_part], 4));
  }
}

} // namespace

size_t format_text(char *buffer, size_t room, const char *format, const void *packed,
                   bool stores_counts) {
  output out = {buffer, room};
  argument_list arguments(format, packed);
  abi::argument_numbering numbering = {};
  for (uint32_t at = 0; format[at] != 0;) {
    if (format[at] != '%') {
      out.put(format[at++]);
      continue;
    }
    conversion spec = parse(format, at, numbering);
    resolve_stars(spec, numbering, arguments);
    const uint64_t bits = spec.value == abi::operand::none
                              ? 0
                              : arguments.read(numbering.positions[abi::value_part],
                                               spec.value == abi::operand::word ? 4 : 8);
    if (spec.specifier == '%') {
      out.put('%');
    } else if (spec.specifier == 0 || (spec.specifier == 'n' && !stores_counts)) {
      out.write(format + at, spec.end - at);
    } else if (spec.specifier == 'n') {
      store_integer(reinterpret_cast<void *>(bits), spec.size, out.count);
    } else {
      print_value(out, spec, bits);
    }
    at = spec.end;
  }
  return out.count;
}
