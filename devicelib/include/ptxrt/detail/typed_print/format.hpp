// Checks the format of a `print` call and translates it to a printf format, at compile time.
#pragma once

#include <ptxrt/detail/typed_print/argument.hpp>

namespace ptxrt {

/// The format of `print` for these argument types.
template <class... Args> class basic_print_format {
public:
  /// Room for 1,024 characters of text, and for each scalar with the punctuation around it.
  static constexpr size_t word_capacity =
      (1024 + detail::printing::packed_arguments<Args...>::scalars *
                  (detail::printing::longest_conversion + 8)) /
          sizeof(uint64_t) +
      1;

  // NOLINTNEXTLINE(*-explicit-constructor): a literal converts
  consteval basic_print_format(const char *format) {
    static_assert((detail::printing::is_printable<Args>() && ...),
                  "print takes numbers, bools, pointers, C strings, dim3, thread_context, keys and "
                  "fixed arrays of these");
    text_type text;
    (detail::printing::append_format<Args>(text, next_field(text, format)), ...);
    if (copy_up_to_field(text, format)) {
      text.fail(detail::printing::parse_field(format).error);
      text.fail(detail::printing::format_error::more_fields_than_arguments);
    }
    if (text.size > capacity) {
      text.fail(detail::printing::format_error::format_is_too_long_split_the_call);
    }
    if (text.error != nullptr) {
      text.error();
    }
    size = text.size;
    for (size_t at = 0; at < size; ++at) {
      words[at / 8] |= uint64_t{static_cast<uint8_t>(text.chars[at])} << at % 8 * 8;
    }
  }

  size_t size = 0;
  /// The printf format, padded with zeros. As words, it takes few stores to put in local memory.
  uint64_t words[word_capacity] = {};

private:
  /// `println` needs room for one more character before the terminator.
  static constexpr size_t capacity = word_capacity * sizeof(uint64_t) - 2;
  using text_type = detail::printing::printf_format<capacity>;

  /// Stops just past a field's opening brace, or returns false at the end.
  static consteval bool copy_up_to_field(text_type &text, const char *&at) {
    for (; *at != 0; ++at) {
      if ((*at == '{' || *at == '}') && at[1] == *at) {
        ++at;
      } else if (*at == '{') {
        ++at;
        return true;
      } else if (*at == '}') {
        text.fail(detail::printing::format_error::unmatched_brace_write_two_for_one);
      }
      text.append(*at == '%' ? "%" : "");
      text.append(*at);
    }
    return false;
  }

  static consteval detail::printing::field next_field(text_type &text, const char *&at) {
    if (!copy_up_to_field(text, at)) {
      text.fail(detail::printing::format_error::more_arguments_than_fields);
    }
    return detail::printing::parse_field(at);
  }
};

template <class... Args> using print_format = basic_print_format<std::remove_cv_t<Args>...>;

} // namespace ptxrt
