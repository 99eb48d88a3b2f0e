#include "cpu/check/history.hpp"

#include <atomic>

namespace ptxrt::cpu::check {

void history::allow(uint64_t offset, uint64_t size, bool is_allowed) const {
  for_each_word(offset, size, [&](size_t word, uint8_t bytes) {
    const std::atomic_ref allowed(at(word).allowed);
    const uint8_t before = allowed.load(std::memory_order_relaxed);
    allowed.store(is_allowed ? before | bytes : before & ~bytes, std::memory_order_relaxed);
  });
}

uint32_t history::make_room(cell &word, size_t index, const record &next) const {
  const uint32_t last = depth_ - 1;
  const record &newest = place(index, last);
  // Accesses far apart are the least likely to be ordered alike, so a neighbour goes first. A
  // write does not make room for a read.
  if (newest.block == next.block && (next.writes() || !newest.writes())) {
    return last;
  }
  uint32_t victim = 1 + word.victim++ % last;
  for (uint32_t tried = 0; tried < last && place(index, victim).writes(); ++tried) {
    victim = 1 + victim % last;
  }
  place(index, victim) = newest;
  return last;
}

} // namespace ptxrt::cpu::check
