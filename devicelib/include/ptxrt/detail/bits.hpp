// Bit arithmetic for the ring and the heap. The host's check of the heap uses it too.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::devicelib {

template <class Number> PTXRT_HOST_DEVICE constexpr Number min(Number a, Number b) {
  return b < a ? b : a;
}

PTXRT_HOST_DEVICE constexpr uint32_t count_bits(uint32_t bits) { return __builtin_popcount(bits); }
PTXRT_HOST_DEVICE constexpr uint32_t highest_bit(uint32_t bits) { return 31 - __builtin_clz(bits); }

/// nvcc has no `__builtin_ctz` on the device.
PTXRT_HOST_DEVICE constexpr uint32_t lowest_bit(uint32_t bits) {
  return count_bits(~bits & (bits - 1));
}

PTXRT_HOST_DEVICE constexpr uint32_t rotate_right(uint32_t bits, uint32_t count) {
  return bits >> count % 32 | bits << (0 - count) % 32;
}

/// The first set bit from position `start % 32` on, wrapping around. There must be one.
PTXRT_HOST_DEVICE constexpr uint32_t next_bit(uint32_t bits, uint32_t start) {
  return (lowest_bit(rotate_right(bits, start)) + start) % 32;
}

PTXRT_HOST_DEVICE constexpr uint64_t join_words(uint32_t high, uint32_t low) {
  return uint64_t{high} << 32 | low;
}

/// Maps a hash to [0, limit) without a division.
PTXRT_HOST_DEVICE constexpr uint32_t scale_hash(uint32_t hash, uint32_t limit) {
  return uint64_t{hash} * limit >> 32;
}

/// A word with its lowest `count` bits set, or all of them from 32 on.
PTXRT_HOST_DEVICE constexpr uint32_t low_bits(uint32_t count) {
  return count >= 32 ? ~0U : (1U << count) - 1;
}

/// The position of the set bit that has `rank` set bits below it.
PTXRT_HOST_DEVICE constexpr uint32_t nth_bit(uint32_t bits, uint32_t rank) {
  uint32_t position = 0;
  for (uint32_t step = 16; step != 0; step /= 2) {
    position += count_bits(bits & ((1U << (position + step)) - 1)) <= rank ? step : 0;
  }
  return position;
}

/// The lowest `count` of the set bits, or all of them.
PTXRT_HOST_DEVICE constexpr uint32_t lowest_bits(uint32_t bits, uint32_t count) {
  return count >= count_bits(bits) ? bits : bits & low_bits(nth_bit(bits, count));
}

/// The bits of the range [first, last) that lie in the same bitmap word as `first`.
PTXRT_HOST_DEVICE constexpr uint32_t bits_from(uint32_t first, uint32_t last) {
  return low_bits(last - first) << first % 32;
}

/// The bits of bitmap word `word` that lie in the range [first, last), which must touch it.
PTXRT_HOST_DEVICE constexpr uint32_t range_bits(uint32_t word, uint32_t first, uint32_t last) {
  return low_bits(last - word * 32) & ~low_bits(first > word * 32 ? first - word * 32 : 0);
}

} // namespace ptxrt::devicelib
