#include "cpu/abi/mbarrier.hpp"

#include "cpu/abi/thread.hpp"

#include <bit>
#include <cstdlib>

namespace ptxrt::cpu::mbarrier {
namespace {

struct fields {
  uint64_t pending : count_bits;  ///< The arrivals that this phase still needs.
  uint64_t expected : count_bits; ///< Those that each phase starts with.
  int64_t bytes : count_bits + 1; ///< Those that this phase still needs.
  uint64_t is_valid : 1;
  uint64_t unused : 1;
  uint64_t parity : 1;
};
static_assert(3 * count_bits + 1 == valid_bit && !is_valid(uint64_t{poison} << 56));

} // namespace

uint64_t initial(uint32_t count) {
  return count == 0 || count > max_count ? 0 : std::bit_cast<uint64_t>(fields{count, count, 0, 1});
}

// The threads of a block share one host thread, so the update need not be atomic.
uint64_t update(uint64_t *word, int32_t arrivals, uint32_t drops, int32_t bytes,
                uint32_t may_complete) {
  const uint64_t old = *word;
  auto now = std::bit_cast<fields>(old);
  const int64_t pending = static_cast<int64_t>(now.pending) - arrivals;
  const int64_t awaited = int64_t{now.bytes} + bytes;
  const bool completes = pending == 0 && awaited == 0;
  if (!is_valid(old) || pending < 0 || pending > max_count || drops > now.expected ||
      std::abs(awaited) > max_count || (completes && may_complete == 0)) {
    return 0;
  }
  now.expected -= drops;
  now.pending = completes ? now.expected : pending;
  now.bytes = awaited;
  now.parity ^= completes ? 1 : 0;
  *word = std::bit_cast<uint64_t>(now);
  return old;
}

} // namespace ptxrt::cpu::mbarrier
