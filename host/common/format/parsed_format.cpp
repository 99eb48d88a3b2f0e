#include "format/parsed_format.hpp"

#include <algorithm>
#include <bit>
#include <ptxrt/detail/abi/extended_format.hpp>
#include <ptxrt/detail/abi/utf8.hpp>

namespace ptxrt::format {
namespace {

using abi::conversion;

/// Later conversions take the general path, which bounds the buffer space that a call reserves.
constexpr size_t max_fast_pieces = 256;

/// Fills in each `*`, and limits the field's width. Returns false if the limit cuts the field.
bool resolve(conversion &spec, int64_t width, int32_t precision) {
  if (spec.width == conversion::star) {
    spec.left |= width < 0;
    width = std::abs(width);
  }
  spec.precision = precision;
  spec.width = static_cast<int32_t>(std::min<int64_t>(width, max_field_width));
  if (spec.precision <= max_field_width || spec.specifier == 's') {
    return width <= max_field_width;
  }
  spec.precision = max_field_width;
  const bool precision_widens =
      spec.specifier != 'c' && ((spec.specifier | 32) != 'g' || spec.alternate);
  return width <= max_field_width && !precision_widens;
}

void print_string(text_buffer &out, const conversion &spec, const string_value &string) {
  constexpr std::string_view null = "(null)";
  // glibc prints nothing rather than a part of the word.
  const bool null_fits = spec.precision < 0 || static_cast<size_t>(spec.precision) >= null.size();
  print_text(out, spec, string.is_null && null_fits ? null : string.text);
}

void print_value(text_buffer &out, const conversion &spec, uint64_t bits) {
  switch (spec.specifier) {
  case 'c': {
    const auto letter = static_cast<uint32_t>(bits);
    const auto [bytes, size] =
        spec.size == abi::length::wide ? abi::to_utf8(letter) : abi::utf8_sequence{letter, 1};
    print_text(out, spec, {reinterpret_cast<const char *>(&bytes), size});
    break;
  }
  case 'p':
    print_pointer(out, spec, bits);
    break;
  case 'd':
  case 'i':
  case 'u':
  case 'o':
  case 'x':
  case 'X':
  case 'b':
    print_integer(out, spec, bits);
    break;
  default:
    print_float(out, spec, std::bit_cast<double>(bits));
  }
}

} // namespace

parsed_format::parsed_format(std::string text, grammar rules) : text_(std::move(text)) {
  size_t copied = 0;
  const auto end_piece = [&](uint32_t percent, const conversion &spec) {
    literals_.append(text_, copied, percent - copied);
    const uint32_t start = pieces_.empty() ? 0 : pieces_.back().start + pieces_.back().size;
    const print_path path = spec.specifier == 0                ? print_path::none
                            : pieces_.size() < max_fast_pieces ? path_for(spec)
                                                               : print_path::general;
    pieces_.push_back(
        {start, static_cast<uint32_t>(literals_.size() - start), percent, spec, path});
    word_count_ += spec.word_count();
    copied = spec.end;
  };
  abi::argument_numbering numbering = {};
  for (size_t percent = text_.find('%'); percent != std::string::npos;) {
    const conversion spec = rules == grammar::extended
                                ? abi::parse_extended_conversion(text_.c_str(), percent, numbering)
                                : abi::parse_conversion(text_.c_str(), percent);
    if (spec.specifier == '%' && spec.stars() == 0) {
      literals_.append(text_, copied, percent + 1 - copied);
      copied = spec.end;
    } else if (spec.specifier != 0 && rules != grammar::no_arguments) {
      end_piece(percent, spec);
    }
    percent = text_.find('%', spec.end);
  }
  end_piece(text_.size(), {});
  room_ = literals_.size() + number_room * std::min(pieces_.size(), max_fast_pieces + 1);
  literals_.append(block, '\0');
}

size_t parsed_format::footprint() const {
  return sizeof *this + text_.capacity() + literals_.capacity() +
         pieces_.capacity() * sizeof(piece);
}

parsed_format::print_path parsed_format::path_for(const conversion &spec) {
  if (spec.stars() != 0 || spec.plus || spec.space || spec.alternate ||
      spec.width > static_cast<int32_t>(number_room)) {
    return print_path::general;
  }
  if (spec.specifier == 's') {
    return spec.zero ? print_path::general : print_path::string;
  }
  if (spec.specifier == 'f') {
    return spec.precision <= max_fixed_precision ? print_path::fixed : print_path::general;
  }
  if (spec.precision >= 0 || spec.size == abi::length::h || spec.size == abi::length::hh) {
    return print_path::general;
  }
  switch (spec.specifier) {
  case 'd':
  case 'i':
    return spec.value == abi::operand::word ? print_path::signed_word
                                            : print_path::signed_double_word;
  case 'u':
    return print_path::decimal;
  case 'x':
    return print_path::hexadecimal;
  default:
    return print_path::general;
  }
}

bool parsed_format::print_general(text_buffer &out, const piece &each,
                                  const operands &values) const {
  conversion spec = each.spec;
  const bool is_whole =
      resolve(spec, values.width, values.precision) && !values.string.is_truncated;
  switch (spec.specifier) {
  case '%':
    out.append("%");
    return true;
  case 'n':
    out.append(std::string_view(text_).substr(each.percent, spec.end - each.percent));
    return true;
  case 's':
    print_string(out, spec, values.string);
    break;
  default:
    print_value(out, spec, values.bits);
  }
  if (!is_whole) {
    out.append(truncation_mark);
  }
  return is_whole;
}

} // namespace ptxrt::format
