// Reads a printf call's packed arguments, in the order and with the types that its format gives.
#pragma once

#include <ptxrt/detail/abi/format.hpp>

namespace ptxrt::devicelib {

/// A `%s` argument, in any address space.
struct string_argument {
  const char *text;
  uint32_t precision; ///< A negative one means none, and as unsigned exceeds every length.

  /// Zero at the end, whether a terminator or the precision marks it.
  PTXRT_DEVICE_INLINE uint32_t operator[](uint32_t index) const {
    return text == nullptr || index >= precision ? 0 : static_cast<uint8_t>(text[index]);
  }
};

class argument_reader {
public:
  PTXRT_DEVICE_INLINE argument_reader(const char *format, const void *packed)
      : format_(format), next_(static_cast<const uint32_t *>(packed)) {}

  /// Passes what the next conversion takes to `on_word` and `on_string`, in order. Returns false at
  /// the format's end.
  template <class OnWord, class OnString>
  PTXRT_DEVICE_INLINE bool read(OnWord on_word, OnString on_string) {
    for (; *format_ != '%'; ++format_) {
      if (*format_ == 0) {
        return false;
      }
    }
    const abi::conversion conversion = abi::parse_conversion(format_, 0);
    format_ += conversion.end;
    int32_t precision = conversion.precision;
#pragma unroll 1
    for (uint32_t left = conversion.stars(); left != 0; --left) {
      const uint32_t star = *next_++;
      if (left == 1 && precision == abi::conversion::star) {
        precision = static_cast<int32_t>(star);
      }
      on_word(star);
    }
    if (conversion.value == abi::operand::word) {
      on_word(*next_++);
    } else if (conversion.value != abi::operand::none) {
      next_ += reinterpret_cast<uint64_t>(next_) / 4 % 2;
      const uint64_t value = *reinterpret_cast<const uint64_t *>(next_);
      next_ += 2;
      if (conversion.value == abi::operand::double_word) {
        on_word(static_cast<uint32_t>(value));
        on_word(static_cast<uint32_t>(value >> 32));
      } else {
        on_string(string_argument{reinterpret_cast<const char *>(value),
                                  static_cast<uint32_t>(precision)});
      }
    }
    return true;
  }

private:
  const char *format_;
  const uint32_t *next_;
};

} // namespace ptxrt::devicelib
