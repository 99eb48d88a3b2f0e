#include "cpu/check/access_history.hpp"

#include <atomic>

namespace ptxrt::cpu::check {

void history::allow(uint64_t offset, uint64_t size, bool is_allowed) const {
  for_each_word(offset, size, [&](size_t word, uint8_t bytes) {
    const std::atomic_ref allowed(at(word).allowed);
    const uint8_t before = allowed.load(std::memory_order_relaxed);
    allowed.store(is_allowed ? before | bytes : before & ~bytes, std::memory_order_relaxed);
  });
}

void history::make_room(size_t index, uint32_t block, bool writes) const {
  cell &word = at(index);
  word.has_lost_read |= word.has_write;
  // Accesses far apart are the least likely to be ordered alike, so a neighbour goes, and the first
  // stays. A write does not make room for a read.
  if (word.newest.block == block && (writes || !word.newest.writes())) {
    return;
  }
  word.is_crowded = !word.has_write;
  const uint32_t choices = depth_ - 2;
  uint32_t victim = 1 + word.victim++ % choices;
  for (uint32_t tried = 0; word.has_write && tried < choices && older(index, victim).writes();
       ++tried) {
    victim = 1 + victim % choices;
  }
  older(index, victim) = word.newest;
}

} // namespace ptxrt::cpu::check
