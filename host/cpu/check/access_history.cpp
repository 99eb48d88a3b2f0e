#include "cpu/check/access_history.hpp"

namespace ptxrt::cpu::check {

void access_history::set_addressable(uint64_t offset, uint64_t size, bool is_addressable) const {
  for_each_word(offset, size, [&](size_t word, uint8_t bytes) {
    const std::atomic_ref addressable(at(word).addressable);
    const uint8_t before = addressable.load(std::memory_order_relaxed);
    addressable.store(is_addressable ? before | bytes : before & ~bytes, std::memory_order_relaxed);
  });
}

void access_history::evict(size_t index, uint32_t block, bool writes) const {
  cell &word = at(index);
  word.has_evicted_read |= word.has_write;
  // Accesses far apart are the least likely to be ordered alike, so a record of the same block is
  // replaced, and the first record stays. A read never replaces a write here.
  if (word.newest.block == block && (writes || !word.newest.writes())) {
    return;
  }
  word.is_saturated = !word.has_write;
  const uint32_t choices = depth_ - 2;
  uint32_t victim = 1 + word.victim++ % choices;
  for (uint32_t tried = 0; word.has_write && tried < choices && older(index, victim).writes();
       ++tried) {
    victim = 1 + victim % choices;
  }
  older(index, victim) = word.newest;
}

} // namespace ptxrt::cpu::check
