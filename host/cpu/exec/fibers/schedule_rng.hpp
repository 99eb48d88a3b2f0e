// The random choices of `--seed`. The standard fixes the generator, so they repeat on every host.
#pragma once

#include <bit>
#include <cstdint>
#include <random>

namespace ptxrt::cpu {

class schedule_rng {
public:
  schedule_rng(uint64_t seed, uint64_t launch)
      : schedule_rng(std::seed_seq{seed, seed >> 32, launch}) {}

  bool one_in(uint32_t odds) { return next() % odds == 0; }
  /// The odds differ between launches: some preempt threads often, and some let them run.
  bool should_preempt() { return one_in(preempt_odds_); }
  /// One to 1,024 rounds, each length half as likely as the one before it.
  uint32_t sleep_rounds() { return 1U << std::countr_zero(next() | 1024); }

  /// The index of a set bit.
  uint32_t one_of(uint32_t mask) {
    const uint32_t start = next() % 32;
    return (std::countr_zero(std::rotr(mask, static_cast<int>(start))) + start) % 32;
  }
  /// At least one of the set bits.
  uint32_t some_of(uint32_t mask) {
    const uint32_t first = one_of(mask);
    return (mask & next()) | 1U << first;
  }

private:
  explicit schedule_rng(std::seed_seq &&mixed) : random_(mixed), preempt_odds_(2U << next() % 4) {}

  uint32_t next() { return random_(); }

  std::mt19937 random_;
  uint32_t preempt_odds_;
};

} // namespace ptxrt::cpu
