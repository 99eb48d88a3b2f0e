// The host's printf formatter. A format is parsed once, and then printed for each call.
#pragma once

#include "format/digits.hpp"
#include "format/field.hpp"

#include <cmath>
#include <concepts>
#include <vector>

namespace ptxrt::format {

inline constexpr int32_t max_field_width = 1 << 20;

/// Marks each place in the output where text was truncated.
inline constexpr std::string_view truncation_mark = "[ptxrt: cut]";

struct string_value {
  std::string_view text;
  bool is_null = false;
  bool is_truncated = false;
  size_t readable = 0; ///< Bytes from the text's start, if it is safe to read past its end.
};

enum class grammar : uint8_t {
  no_arguments, ///< Every conversion but `%%` prints as written.
  basic,
  extended ///< That of <ptxrt/detail/abi/extended_format.hpp>.
};

/// Supplies the arguments of one call, in order. A string has at most
/// `spec.precision` bytes, if there is a precision, and a wide one is in UTF-8.
template <class T>
concept argument_source = requires(T source, const abi::conversion &spec) {
  { source.word() } -> std::same_as<uint32_t>;
  { source.double_word() } -> std::same_as<uint64_t>;
  { source.string(spec) } -> std::same_as<string_value>;
};

class parsed_format {
public:
  parsed_format(std::string text, grammar rules);

  const std::string &text() const { return text_; }
  uint32_t word_count() const { return word_count_; }
  /// The text without its conversions. With no words, that is what every call prints.
  std::string_view literals() const { return {literals_.data(), literals_.size() - block}; }
  /// Writes `literals()`, and may overwrite up to `number_room` bytes after them.
  char *write_literals(char *at) const { return write_text(at, literals(), true); }
  /// About how many bytes it holds.
  size_t footprint() const;

  /// Returns false if a field was cut.
  template <argument_source Source>
  [[gnu::always_inline]] bool print(text_buffer &out, Source &arguments) const;

private:
  /// How a conversion is printed. The common ones have a fast path that writes straight into the
  /// buffer; `general` handles every conversion.
  enum class print_path : uint8_t {
    none,
    signed_word,
    signed_double_word,
    decimal,
    hexadecimal,
    fixed,
    string,
    general
  };

  /// Literal text, and then one conversion.
  struct piece {
    uint32_t start; ///< In `literals_`.
    uint32_t size;
    uint32_t percent; ///< In `text_`.
    abi::conversion spec;
    print_path path;
  };

  /// A conversion's arguments. Its value is in `bits` or in `string`.
  struct operands {
    int32_t width;
    int32_t precision;
    uint64_t bits;
    string_value string;
  };

  /// Short texts are copied as this many bytes, because a copy of constant size has no branch.
  static constexpr size_t block = 32;
  static_assert(block <= number_room);

  static char *write_text(char *at, std::string_view text, bool has_block) {
    if (has_block && text.size() <= block) [[likely]] {
      std::memcpy(at, text.data(), block);
      return at + text.size();
    }
    // A string at the end of a record has no block. Four words that overlap cover the usual lengths
    // with no branch on the length either.
    if (const size_t size = text.size(); size >= 4 && size <= 16) {
      const size_t inner = size / 8 * 4;
      for (const size_t offset : {size_t{0}, inner, size - 4 - inner, size - 4}) {
        std::memcpy(at + offset, text.data() + offset, 4);
      }
      return at + size;
    }
    return std::copy(text.begin(), text.end(), at);
  }
  static print_path path_for(const abi::conversion &spec);
  template <argument_source Source>
  static operands read_operands(const abi::conversion &spec, Source &arguments);
  bool print_general(text_buffer &out, const piece &each, const operands &values) const;

  std::string text_;
  std::string literals_;
  std::vector<piece> pieces_;
  size_t room_ = 0; ///< The buffer space that the literals and the fast paths need.
  uint32_t word_count_ = 0;
};

template <argument_source Source>
[[gnu::always_inline]] inline parsed_format::operands
parsed_format::read_operands(const abi::conversion &spec, Source &arguments) {
  operands values = {spec.width, spec.precision};
  if (spec.width == abi::conversion::star) {
    values.width = static_cast<int32_t>(arguments.word());
  }
  if (spec.precision == abi::conversion::star) {
    values.precision = std::max(static_cast<int32_t>(arguments.word()), abi::conversion::absent);
  }
  if (spec.value == abi::operand::word) {
    values.bits = arguments.word();
  } else if (spec.value == abi::operand::double_word) {
    values.bits = arguments.double_word();
  } else if (spec.value != abi::operand::none) {
    abi::conversion bounded = spec;
    bounded.precision = values.precision;
    values.string = arguments.string(bounded);
  }
  return values;
}

// The position and `arguments` are kept in locals. A store through `char *` may alias any member,
// so members would be reloaded after every character.
template <argument_source Source>
inline bool parsed_format::print(text_buffer &out, Source &arguments) const {
  bool is_whole = true;
  const char *const literals = literals_.data();
  char *at = out.room_for(room_);
  const auto use_general_path = [&](const piece &each, const operands &values) {
    out.keep_up_to(at);
    is_whole &= print_general(out, each, values);
    at = out.room_for(room_);
  };
  for (const piece *each = pieces_.data();; ++each) {
    const abi::conversion &spec = each->spec;
    const print_path path = each->path;
    const int32_t width = spec.width;
    at = write_text(at, {literals + each->start, each->size}, true);
    char *const field = at;
    switch (path) {
    case print_path::none:
      out.keep_up_to(at);
      return is_whole;
    case print_path::signed_word:
      at = write_signed(at, static_cast<int32_t>(arguments.word()));
      break;
    case print_path::signed_double_word:
      at = write_signed(at, static_cast<int64_t>(arguments.double_word()));
      break;
    case print_path::decimal:
      at = write_decimal(at, spec.value == abi::operand::word ? arguments.word()
                                                              : arguments.double_word());
      break;
    case print_path::hexadecimal:
      at = write_hexadecimal(at, spec.value == abi::operand::word ? arguments.word()
                                                                  : arguments.double_word());
      break;
    case print_path::fixed: {
      const uint64_t bits = arguments.double_word();
      const auto value = std::bit_cast<double>(bits);
      if (!std::isless(std::fabs(value), fixed_limit)) [[unlikely]] {
        use_general_path(*each, {width, spec.precision, bits});
        continue;
      }
      at = write_fixed(at, value, spec.precision < 0 ? 6 : spec.precision);
      break;
    }
    case print_path::string: {
      const string_value string = arguments.string(spec);
      if (string.text.size() > number_room || string.is_null || string.is_truncated) [[unlikely]] {
        use_general_path(*each, {width, spec.precision, 0, string});
        continue;
      }
      at = write_text(at, string.text, string.readable >= block);
      break;
    }
    case print_path::general:
      use_general_path(*each, read_operands(spec, arguments));
      continue;
    }
    if (at - field < width) {
      at = pad(spec, field, spec.zero ? field + (*field == '-' ? 1 : 0) : nullptr, at);
    }
  }
}

} // namespace ptxrt::format
