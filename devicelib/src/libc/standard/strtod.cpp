// strtod and its kin. fast_float converts decimal text: unlike newlib, it rounds a float only once,
// and needs a fixed, small stack for a text of any length. This file adds C's syntax around it.
#include "conversions.h"

#include <ctype.h>
#include <errno.h>
#include <fast_float/fast_float.h>
#include <stdlib.h>
#include <string.h>

namespace {

template <class Float> using bits_of = std::conditional_t<sizeof(Float) == 8, uint64_t, uint32_t>;
template <class Float> uint64_t to_bits(Float value) {
  return __builtin_bit_cast(bits_of<Float>, value);
}

/// A text that ends at its terminator or at a limit.
struct bounded_text {
  const char *start;
  size_t limit;

  char operator[](size_t at) const { return at < limit ? start[at] : '\0'; }
};

/// The parts of an unsigned number, as indices into its text.
struct number_span {
  size_t digits_end = 0; ///< Zero if it has no digit.
  size_t end = 0;
  bool is_zero = true;
  int64_t exponent = 0;
};

number_span scan_number(bounded_text text, bool is_hexadecimal) {
  number_span span;
  size_t at = 0;
  size_t points = 0;
  for (; (is_hexadecimal ? isxdigit(text[at]) : isdigit(text[at])) != 0 ||
         (text[at] == '.' && points == 0);
       ++at) {
    points += text[at] == '.' ? 1 : 0;
    span.is_zero = span.is_zero && (text[at] == '0' || text[at] == '.');
  }
  if (at == points) {
    return span;
  }
  span.digits_end = span.end = at;
  if (tolower(text[at++]) != (is_hexadecimal ? 'p' : 'e')) {
    return span;
  }
  const bool is_negative = text[at] == '-';
  for (at += is_negative || text[at] == '+' ? 1 : 0; isdigit(text[at]) != 0; span.end = ++at) {
    span.exponent = std::min<int64_t>(span.exponent * 10 + (text[at] - '0'), int64_t{1} << 48);
  }
  span.exponent = is_negative ? -span.exponent : span.exponent;
  return span;
}

/// Rounds `significand` times 2^`exponent` to nearest even. Its lowest bit may stand for more.
template <class Float> parsed_float round_binary(uint64_t significand, int64_t exponent) {
  using limits = std::numeric_limits<Float>;
  const int zeros = __builtin_clzl(significand);
  significand <<= zeros;
  // As in `limits`, this exponent is of a value from a half up to one.
  exponent += 64 - zeros;
  const int64_t below_normal = std::max<int64_t>(limits::min_exponent - exponent, 0);
  const int64_t dropped = 64 - limits::digits + below_normal;
  if (exponent > limits::max_exponent || dropped > 64) {
    return {
        .bits = dropped > 64 ? 0 : to_bits(limits::infinity()), .end = nullptr, .error = ERANGE};
  }
  const uint64_t kept = significand >> (dropped - 1) >> 1;
  const uint64_t rest = significand << (64 - dropped);
  const bool rounds_up = (rest | (kept & 1)) > uint64_t{1} << 63;
  // The leading one, and a carry out of it, add to the exponent's field.
  const uint64_t field = exponent + below_normal - limits::min_exponent;
  const uint64_t bits = (field << (limits::digits - 1)) + kept + (rounds_up ? 1 : 0);
  const bool is_out_of_range = bits > to_bits(limits::max()) || (below_normal != 0 && rest != 0);
  return {.bits = bits, .end = nullptr, .error = is_out_of_range ? ERANGE : 0};
}

/// `text` is what follows the 0x.
template <class Float> parsed_float from_hexadecimal(const char *text, const number_span &span) {
  uint64_t significand = 0;
  int64_t exponent = span.exponent;
  bool is_fraction = false;
  for (size_t at = 0; at < span.digits_end; ++at) {
    if (text[at] == '.') {
      is_fraction = true;
      continue;
    }
    const int digit = isdigit(text[at]) != 0 ? text[at] - '0' : tolower(text[at]) - 'a' + 10;
    const bool is_full = significand >> 60 != 0;
    significand = is_full ? significand | (digit != 0 ? 1 : 0) : significand << 4 | digit;
    exponent += (is_full ? 4 : 0) - (is_fraction ? 4 : 0);
  }
  parsed_float result = span.is_zero ? parsed_float{} : round_binary<Float>(significand, exponent);
  result.end = const_cast<char *>(text + span.end);
  return result;
}

/// The result has no `end` if the text has no number.
template <class Float> parsed_float from_unsigned(bounded_text text) {
  if (text[0] == '0' && tolower(text[1]) == 'x') {
    const number_span span = scan_number({text.start + 2, text.limit - 2}, true);
    if (span.end != 0) {
      return from_hexadecimal<Float>(text.start + 2, span);
    }
  }
  // fast_float wants an end. The text's own would make a loop over a long text quadratic.
  const number_span span = scan_number(text, false);
  size_t size = span.end;
  if (tolower(text[0]) == 'i' || tolower(text[0]) == 'n') {
    while (isalnum(text[size]) != 0 || text[size] == '_' || text[size] == '(') {
      ++size;
    }
    size += text[size] == ')' ? 1 : 0;
  }
  Float value = 0;
  const char *const end = fast_float::from_chars(text.start, text.start + size, value).ptr;
  using limits = std::numeric_limits<Float>;
  const bool is_out_of_range = !span.is_zero && (value > limits::max() || value < limits::min());
  return {.bits = to_bits(value),
          .end = end == text.start ? nullptr : const_cast<char *>(end),
          .error = is_out_of_range ? ERANGE : 0};
}

/// It is out of line so that strtod does not bring strtof's code, nor the reverse.
template <class Float> __attribute__((noinline)) parsed_float parse(bounded_text text) {
  size_t at = 0;
  while (isspace(text[at]) != 0) {
    ++at;
  }
  const bool is_negative = text[at] == '-';
  at += is_negative || text[at] == '+' ? 1 : 0;
  const parsed_float result = from_unsigned<Float>({text.start + at, text.limit - at});
  if (result.end == nullptr) {
    return {.bits = 0, .end = const_cast<char *>(text.start), .error = 0};
  }
  return {result.bits | (is_negative ? to_bits<Float>(-0.0) : 0), result.end, result.error};
}

template <class Float> __attribute__((always_inline)) Float to_float(const char *text, char **end) {
  const parsed_float parsed = parse<Float>({text, SIZE_MAX});
  if (end != nullptr) {
    *end = parsed.end;
  }
  if (parsed.error != 0) {
    errno = parsed.error;
  }
  return __builtin_bit_cast(Float, static_cast<bits_of<Float>>(parsed.bits));
}

} // namespace

parsed_float parse_float(const char *text, size_t limit, bool is_double) {
  return is_double ? parse<double>({text, limit}) : parse<float>({text, limit});
}

double strtod(const char *text, char **end) { return to_float<double>(text, end); }
float strtof(const char *text, char **end) { return to_float<float>(text, end); }
long double strtold(const char *text, char **end) { return strtod(text, end); }
double atof(const char *text) {
  return __builtin_bit_cast(double, parse<double>({text, SIZE_MAX}).bits);
}
