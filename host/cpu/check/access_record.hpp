#pragma once

#include "cpu/abi/access.hpp"

#include <bit>

namespace ptxrt::cpu::check {

/// Whom an access may meet without being ordered with them: nobody, or the other strong accesses
/// of its block or of the device.
enum class strength : uint8_t { weak, block, device };

/// One instruction's access to one 4-byte word, by some lanes of one warp.
struct record {
  /// What the lanes of a record must agree on, apart from their block, time and line.
  struct shape {
    uint32_t warp : 8;
    uint32_t bytes : 8; ///< A mask of those in the word.
    uint32_t size : 8;  ///< Of the whole access.
    access_kind kind : 4;
    strength reach : 4;
  };

  uint32_t block; ///< Numbered across the launches that run together.
  uint32_t lanes;
  uint32_t time; ///< By its block's clock.
  uint32_t line;
  shape is;

  bool writes() const { return is.kind != access_kind::load; }
  bool has_shape(shape other) const {
    return std::bit_cast<uint32_t>(is) == std::bit_cast<uint32_t>(other);
  }
};
static_assert(sizeof(record) == 20);

/// PTX's term for two accesses that do not race, even unordered.
inline bool are_morally_strong(const record &a, const record &b) {
  const strength least = std::min({a.is.reach, b.is.reach});
  return least == strength::device || (least == strength::block && a.block == b.block);
}

} // namespace ptxrt::cpu::check
