// How `%lc` and `%ls` print a wide character.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

struct utf8_sequence {
  uint32_t bytes; ///< The first is lowest.
  uint32_t size;
};

/// A surrogate, or a value past Unicode's last, gives the replacement character.
PTXRT_HOST_DEVICE constexpr utf8_sequence to_utf8(uint32_t code_point) {
  if (code_point < 0x80) {
    return {code_point, 1};
  }
  if (code_point > 0x10'ffff || (code_point >= 0xd800 && code_point <= 0xdfff)) {
    code_point = 0xfffd;
  }
  const uint32_t size = code_point < 0x800 ? 2 : code_point < 0x1'0000 ? 3 : 4;
  uint32_t bytes = 0;
  for (uint32_t left = size; left > 1; --left, code_point >>= 6) {
    bytes = (bytes | 0x80 | (code_point & 0x3f)) << 8;
  }
  // The first byte starts with as many ones as the sequence has bytes.
  return {bytes | (0xf00U >> size & 0xf0) | code_point, size};
}

} // namespace ptxrt::abi
