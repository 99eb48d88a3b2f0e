// Turns one `{:...}` field into a printf conversion, at compile time.
//
//   {[:[< or >][+, - or space][#][0][width][.precision][type]]}
#pragma once

#include <ptxrt/detail/fixed_text.hpp>

namespace ptxrt::detail::printing {

// These are not constexpr, so a call stops the compiler, which then shows the name. The call is
// left to the outermost function, because the compiler also shows every caller.
namespace format_error {
void more_fields_than_arguments();
void more_arguments_than_fields();
void unmatched_brace_write_two_for_one();
void fields_take_their_arguments_in_order_and_have_no_number_or_name();
void field_is_not_align_sign_hash_zero_width_precision_type();
void fill_and_centring_are_not_supported();
void width_and_precision_must_be_numbers_up_to_1048576();
void type_letter_does_not_suit_the_argument();
void sign_needs_a_float_or_a_signed_decimal();
void hash_and_zero_need_a_number();
void precision_needs_a_float_or_a_string();
void format_is_too_long_split_the_call();
} // namespace format_error

/// Keeps the first of the `format_error` functions that it is given.
struct first_error {
  void (*error)() = nullptr;

  consteval void fail(void (*reason)()) { error = error != nullptr ? error : reason; }
};

enum class scalar_kind : uint8_t {
  signed_integer,
  unsigned_integer,
  character,
  boolean,
  real,
  string,
  pointer
};

struct scalar_type {
  scalar_kind kind;
  size_t size = 0; ///< An integer's bytes, or a `char` array's.
};

struct field : first_error {
  static constexpr int64_t absent = -1;

  char align = 0;
  char sign = 0;
  bool alternate = false;
  bool zero = false;
  int64_t width = absent;
  int64_t precision = absent;
  char type = 0;
};

consteval bool is_one_of(char letter, const char *letters) {
  while (*letters != 0 && *letters != letter) {
    ++letters;
  }
  return *letters != 0;
}

consteval char take_one_of(const char *&at, const char *letters) {
  return is_one_of(*at, letters) ? *at++ : '\0';
}

inline constexpr int64_t max_width = 1 << 20;

consteval int64_t take_number(const char *&at) {
  int64_t number = field::absent;
  while (const char digit = take_one_of(at, "0123456789")) {
    number = number > max_width ? number : (number < 0 ? 0 : number * 10) + (digit - '0');
  }
  return number;
}

/// Reads from just past the opening brace to just past the closing one.
consteval field parse_field(const char *&at) {
  field result;
  const bool has_options = take_one_of(at, ":") != 0;
  if (has_options) {
    if (*at == '^' || (*at != 0 && *at != '}' && is_one_of(at[1], "<>^"))) {
      result.fail(format_error::fill_and_centring_are_not_supported);
    }
    result.align = take_one_of(at, "<>");
    result.sign = take_one_of(at, "+- ");
    result.alternate = take_one_of(at, "#") != 0;
    result.zero = take_one_of(at, "0") != 0;
    result.width = take_number(at);
    const bool has_precision = take_one_of(at, ".") != 0;
    result.precision = has_precision ? take_number(at) : field::absent;
    if (*at == '{' || (has_precision && result.precision == field::absent) ||
        result.width > max_width || result.precision > max_width) {
      result.fail(format_error::width_and_precision_must_be_numbers_up_to_1048576);
    }
    result.type = (*at | 32) >= 'a' && (*at | 32) <= 'z' ? *at++ : '\0';
  }
  if (*at == 0) {
    result.fail(format_error::unmatched_brace_write_two_for_one);
  } else if (*at != '}' && has_options) {
    result.fail(format_error::field_is_not_align_sign_hash_zero_width_precision_type);
  } else if (*at != '}') {
    result.fail(format_error::fields_take_their_arguments_in_order_and_have_no_number_or_name);
  }
  take_one_of(at, "}");
  return result;
}

/// The type letters that suit a scalar. The first is its default.
consteval const char *type_letters(scalar_type scalar) {
  switch (scalar.kind) {
  case scalar_kind::signed_integer:
  case scalar_kind::unsigned_integer:
    return scalar.size <= 4 ? "dxXobc" : "dxXob";
  case scalar_kind::character:
    return "cdxXob";
  case scalar_kind::real:
    return "gGfFeEaA";
  case scalar_kind::string:
    return "sp";
  case scalar_kind::boolean:
    return "s";
  default:
    return "p";
  }
}

/// The field with its type letter and alignment filled in, if printf can do what it asks.
consteval field resolve(field spec, scalar_type scalar) {
  spec.type = spec.type != 0 ? spec.type : type_letters(scalar)[0];
  if (!is_one_of(spec.type, type_letters(scalar))) {
    spec.fail(format_error::type_letter_does_not_suit_the_argument);
  }
  const bool is_text = is_one_of(spec.type, "cs");
  const bool is_signed_decimal = spec.type == 'd' && scalar.kind != scalar_kind::unsigned_integer;
  if (spec.sign != 0 && !is_signed_decimal && scalar.kind != scalar_kind::real) {
    spec.fail(format_error::sign_needs_a_float_or_a_signed_decimal);
  }
  if ((spec.alternate || spec.zero) && (is_text || spec.type == 'p')) {
    spec.fail(format_error::hash_and_zero_need_a_number);
  }
  const bool is_string = scalar.kind == scalar_kind::string && spec.type == 's';
  if (spec.precision != field::absent && !is_string && scalar.kind != scalar_kind::real) {
    spec.fail(format_error::precision_needs_a_float_or_a_string);
  }

  // An array need not hold a terminator.
  if (const auto bound = static_cast<int64_t>(scalar.size);
      is_string && bound != 0 && (spec.precision == field::absent || spec.precision > bound)) {
    spec.precision = bound;
  }
  spec.zero = spec.zero && spec.align == 0;
  spec.alternate = spec.alternate && spec.type != 'd';
  spec.align = spec.align != 0 ? spec.align : is_text ? '<' : '>';
  spec.type = spec.type == 'd' && !is_signed_decimal ? 'u' : spec.type;
  return spec;
}

/// The most that `append_conversion` appends.
inline constexpr size_t longest_conversion = sizeof("%-+#01048576.1048576llx");

template <size_t Capacity> struct printf_format : fixed_text<Capacity>, first_error {};

template <size_t Capacity>
consteval void append_conversion(printf_format<Capacity> &out, field written, scalar_type scalar) {
  const field spec = resolve(written, scalar);
  out.fail(spec.error);
  out.append(spec.align == '<' && spec.width > 0 ? "%-" : "%");
  out.append(spec.sign == '+' ? "+" : spec.sign == ' ' ? " " : "");
  out.append(spec.alternate ? "#" : "");
  out.append(spec.zero ? "0" : "");
  if (spec.width > 0) {
    out.append_number(spec.width);
  }
  if (spec.precision != field::absent) {
    out.append('.');
    out.append_number(spec.precision);
  }
  // A short negative number shows only its own bits.
  if (is_one_of(spec.type, "xXob")) {
    out.append(scalar.size == 1 ? "hh" : scalar.size == 2 ? "h" : "");
  }
  out.append(is_one_of(spec.type, "duxXob") && scalar.size == 8 ? "ll" : "");
  out.append(spec.type);
}

} // namespace ptxrt::detail::printing
