// What POSIX adds to the grammar of format.hpp: positional arguments (`%2$s`, `%3$*1$f`), `%S` and
// `%C`. It stands apart so that a call which uses none of them pays nothing for them.
#pragma once

#include <ptxrt/detail/abi/format.hpp>

namespace ptxrt::abi {

/// The parts of a conversion that can take an argument, in the order in which they take them.
enum conversion_part : uint8_t { width_part, precision_part, value_part, part_count };

/// More arguments than a thread's stack can hold. A larger position would take minutes to locate.
inline constexpr int32_t max_position = 1 << 20;

/// Which arguments a format's conversions take.
struct argument_numbering {
  /// As in glibc, those that the format does not number are taken in order from the first, whatever
  /// the others take.
  uint32_t unnumbered;
  /// For each part of the last conversion: counted from 1, or zero for none.
  uint32_t positions[part_count];
};

namespace detail {

/// Reads up to a conversion's length. A part that is written with no position gets zero.
template <class Numbering>
PTXRT_HOST_DEVICE __attribute__((always_inline)) constexpr void
take_parts(const char *format, uint32_t &at, conversion &result, Numbering &numbering) {
  // One loop body serves all three parts. A format gives the value's position first.
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (uint32_t part = value_part;; part = part == value_part ? width_part : precision_part) {
    while (part == width_part && take_flag(result, format[at])) {
      ++at;
    }
    const bool is_star = part != value_part && format[at] == '*';
    at += is_star ? 1 : 0;
    uint32_t end = at;
    const int32_t number = take_digits(format, end, part == width_part ? conversion::absent : 0);
    const bool takes_position = part == value_part || is_star;
    const bool is_position =
        takes_position && number > 0 && number <= max_position && format[end] == '$';
    numbering.positions[part] = is_position ? number : 0;
    at = is_position ? end + 1 : takes_position ? at : end;
    const int32_t size = is_star ? conversion::star : number;
    if (part == precision_part) {
      result.precision = size;
      break;
    }
    if (part == width_part) {
      result.width = size;
      if (format[at] != '.') {
        break;
      }
      ++at;
    }
  }
}

} // namespace detail

/// Parses the conversion whose `%` is at `format[at]`. `Numbering` may be `volatile`.
template <class Numbering>
PTXRT_HOST_DEVICE __attribute__((always_inline)) constexpr conversion
parse_extended_conversion(const char *format, uint32_t at, Numbering &numbering) {
  conversion result;
  ++at;
  detail::take_parts(format, at, result, numbering);
  result.size = detail::take_length(format, at);
  char specifier = format[at];
  if (specifier == 'S' || specifier == 'C') {
    specifier = specifier == 'S' ? 's' : 'c';
    result.size = length::wide;
  }
  detail::take_specifier(result, specifier, at);

  const auto assign_position = [&](conversion_part part, bool takes_argument) {
    if (!takes_argument) {
      numbering.positions[part] = 0;
    } else if (numbering.positions[part] == 0) {
      const uint32_t next = numbering.unnumbered + 1;
      numbering.unnumbered = next;
      numbering.positions[part] = next;
    }
  };
  assign_position(width_part, result.width == conversion::star);
  assign_position(precision_part, result.precision == conversion::star);
  assign_position(value_part, result.value != operand::none);
  return result;
}

/// Where an argument lies among the packed ones, in bytes. `for_each_conversion(visit)` must call
/// `visit(value, value_position)` for each conversion of the format.
///
/// Only the format tells the sizes of the arguments before it. A thread has no memory for a table
/// of them, so each pass over the format learns up to 32. One that no conversion takes counts as an
/// `int`, as in glibc.
template <class ForEachConversion>
PTXRT_HOST_DEVICE __attribute__((always_inline)) constexpr uint32_t
argument_offset(uint32_t position, ForEachConversion for_each_conversion) {
  uint32_t words = 0;
  for (uint32_t next = 1;;) {
    uint32_t double_words = 0;
    for_each_conversion([&](operand value, uint32_t value_position) {
      if (value > operand::word && value_position - next < 32) {
        double_words |= 1U << (value_position - next);
      }
    });
    do {
      const uint32_t is_double = double_words & 1;
      words += words & is_double;
      if (next == position) {
        return words * 4;
      }
      words += 1 + is_double;
      double_words >>= 1;
    } while (++next % 32 != 0);
  }
}

} // namespace ptxrt::abi
