// An mbarrier: one word of shared memory, whose layout is the device's own.
#pragma once

#include <cstdint>

namespace ptxrt::cpu::mbarrier {

/// The counts are from the low end: `pending`, then `expected`. The parity is the top bit.
inline constexpr unsigned count_bits = 20;
inline constexpr uint32_t max_count = (1U << count_bits) - 1;
inline constexpr unsigned valid_bit = 61;
inline constexpr unsigned parity_bit = 63;

/// A word holds an mbarrier if this bit is set, as it is not in zeros or in poison.
constexpr bool is_valid(uint64_t word) { return (word >> valid_bit & 1) != 0; }

/// The word of a new mbarrier. It is not valid if the count is out of range.
uint64_t initial(uint32_t count);

/// Expects `bytes` more in this phase and `drops` fewer arrivals in later ones, and then arrives.
/// Returns the old word, or an invalid one if PTX leaves the operation undefined.
uint64_t update(uint64_t *word, int32_t arrivals, uint32_t drops, int32_t bytes,
                uint32_t may_complete);

} // namespace ptxrt::cpu::mbarrier
