// How `%n` and sscanf's conversions store an integer.
#pragma once

#include <ptxrt/detail/abi/format.hpp>

inline void store_integer(void *place, ptxrt::abi::length size, uint64_t bits) {
  using enum ptxrt::abi::length;
  if (size == wide) {
    *static_cast<uint64_t *>(place) = bits;
  } else if (size == plain) {
    *static_cast<uint32_t *>(place) = bits;
  } else if (size == h) {
    *static_cast<uint16_t *>(place) = bits;
  } else {
    *static_cast<uint8_t *>(place) = bits;
  }
}
