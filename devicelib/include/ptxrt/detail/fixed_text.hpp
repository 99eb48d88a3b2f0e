// Text that is built without an allocator, at compile time or on the device.
#pragma once

#include <ptxrt/detail/compiler.hpp>

namespace ptxrt::detail {

/// It always ends in a terminator. What does not fit is counted in `size`, and dropped.
template <size_t Capacity> struct fixed_text {
  char chars[Capacity + 1] = {};
  size_t size = 0;

  PTXRT_HOST_DEVICE constexpr void append(char ch) {
    if (size < Capacity) {
      chars[size] = ch;
    }
    ++size;
  }

  PTXRT_HOST_DEVICE constexpr void append(const char *text) {
    for (; *text != 0; ++text) {
      append(*text);
    }
  }

  PTXRT_HOST_DEVICE constexpr void append_number(int64_t number) {
    append(number < 0 ? "-" : "");
    const auto bits = static_cast<uint64_t>(number);
    const uint64_t magnitude = number < 0 ? 0 - bits : bits;
    uint64_t place = 1;
    while (magnitude / place >= 10) {
      place *= 10;
    }
    for (; place != 0; place /= 10) {
      append(static_cast<char>('0' + magnitude / place % 10));
    }
  }
};

} // namespace ptxrt::detail
