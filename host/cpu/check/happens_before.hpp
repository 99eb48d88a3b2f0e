// Happens-before, as PTX's memory model defines it.
//
// Each block has a clock that ticks whenever one of its threads releases what it has done. An
// access bears its thread's time. A thread knows of an earlier access in one of three ways,
// cheapest first:
//
//   block_order::barrier_time_   all of its block, up to the last barrier of the whole block
//   thread_order::lanes          its warp, through bar.warp.sync
//   thread_order::others         anyone, through memory or a barrier of some warps
#pragma once

#include "cpu/check/access_record.hpp"
#include "cpu/check/vector_clock.hpp"

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace ptxrt::cpu::check {

/// One clock for each `memory_scope`.
struct scoped_clocks : std::array<clock, 3> {
  clock &at(memory_scope scope) { return (*this)[static_cast<size_t>(scope)]; }
  std::span<clock> within(memory_scope scope) { return {data(), static_cast<size_t>(scope) + 1}; }
};

/// What was released with the value at one address. Atomics add to it, and a store starts anew.
struct signal {
  clock known;
  uint64_t sequence = 0; ///< Tells the values that a store has replaced from the present one.
  uint64_t writer = 0;
};

using signal_map = std::unordered_map<uint64_t, signal>;

struct thread_order {
  uint32_t time = 0;
  uint8_t warp = 0;
  uint8_t lane = 0;
  clock others;
  scoped_clocks fenced; ///< What a strong store of this scope releases, thanks to a fence.
  /// What a fence of each scope would acquire, thanks to relaxed loads. Most never meet one, so the
  /// signals are joined only then.
  std::unique_ptr<std::array<signal_map, 3>> seen;
  lane_times lanes = {};

  /// A strong read of `address` has met a signal that takes a scope of `needed` to acquire.
  void observe(uint64_t address, const signal &met, memory_order order, memory_scope needed);
  /// At a fence.
  void acquire(memory_scope scope);
};

class block_order {
public:
  explicit block_order(size_t warps) : threads_(warps * 32) {}

  void start(uint32_t block);

  uint32_t block() const { return block_; }
  /// Whether the clock may wrap within a round.
  bool is_exhausted() const { return time_ > UINT32_MAX / 2; }
  /// The time of what `self` does next.
  uint32_t time_of(const thread_order &self) const {
    return is_plain_ ? barrier_time_ : std::max(self.time, barrier_time_);
  }
  /// Whether only barriers of the whole block have ordered anything. Its threads' own state is then
  /// as new, and need not be touched.
  bool is_plain() const { return is_plain_; }
  void leave_plain() { is_plain_ = false; }
  thread_order &thread(uint32_t warp, uint32_t lane) { return threads_[warp * 32 + lane]; }

  /// The lanes of `earlier` whose access does not happen before what `self` does next.
  uint32_t unordered_lanes(const record &earlier, const thread_order &self) const {
    const bool is_settled =
        earlier.block == block_ &&
        (earlier.time < barrier_time_ ||
         (earlier.is.warp == self.warp && earlier.lanes == uint32_t{1} << self.lane));
    return is_settled ? 0 : look_up(earlier, self);
  }

  /// Whether an acquiring fence in some thread of the block would order `earlier`.
  bool lacks_only_acquire(const record &earlier) const;

  /// All that happens before what `self` does next.
  clock release(const thread_order &self) { return release(self.warp, 1U << self.lane); }
  /// The same for some lanes of a warp, together.
  clock release(uint32_t warp, uint32_t lanes);

  void sync_warp(uint32_t warp, uint32_t lanes);
  void sync_block();

private:
  uint32_t look_up(const record &earlier, const thread_order &self) const;
  std::pair<lane_times, clock> gather(uint32_t warp, uint32_t lanes);

  std::vector<thread_order> threads_;
  bool is_plain_ = false;
  uint32_t block_ = 0;
  uint32_t time_ = 0;
  uint32_t barrier_time_ = 0;
  clock up_to_barrier_; ///< `barrier_time_` as others see it, once one has needed it.
};

} // namespace ptxrt::cpu::check
