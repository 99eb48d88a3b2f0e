// What the race detector remembers of an access.
#pragma once

#include "cpu/abi/access.hpp"

#include <algorithm>
#include <bit>

namespace ptxrt::cpu::check {

/// The scope within which an access is strong. A weak access has none.
enum class strong_scope : uint8_t { none, block, device };

/// One instruction's access to one 4-byte word, by some lanes of one warp.
struct access_record {
  /// What the lanes of a record must agree on, apart from their block, time and line.
  struct attributes {
    uint32_t warp : 5;
    uint32_t bytes : 4; ///< A mask of those in the word.
    uint32_t size : 5;  ///< Of the whole access.
    access_kind kind : 2;
    strong_scope scope : 2;
    uint32_t value : 14; ///< What `hash_of_stored` gives for a store. Zero if it is not known.
  };

  uint32_t block; ///< Numbered across the launches that run together.
  uint32_t lanes;
  uint32_t time; ///< By its block's clock.
  uint32_t line;
  attributes access;

  bool writes() const { return access.kind != access_kind::load; }
  bool has_attributes(attributes other) const {
    return std::bit_cast<uint32_t>(access) == std::bit_cast<uint32_t>(other);
  }
};
static_assert(sizeof(access_record) == 20);

/// The modulus is prime, so values that differ by little or in one bit never collide.
constexpr uint32_t hash_of_stored(uint32_t value) { return value % 16381 + 1; }

inline bool store_same_value(const access_record &a, const access_record &b) {
  return a.access.value != 0 && a.access.value == b.access.value &&
         a.access.bytes == b.access.bytes;
}

/// PTX's term for two accesses that do not race, even if unordered.
inline bool are_morally_strong(const access_record &a, const access_record &b) {
  const strong_scope narrower = std::min<strong_scope>(a.access.scope, b.access.scope);
  return narrower == strong_scope::device ||
         (narrower == strong_scope::block && a.block == b.block);
}

} // namespace ptxrt::cpu::check
