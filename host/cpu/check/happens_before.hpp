// Happens-before, as PTX's memory model defines it.
//
// Each block has a clock that ticks whenever one of its threads releases what it has done. An
// access carries its thread's time. A thread knows of an earlier access in one of three ways,
// cheapest first:
//
//   block_clocks::barrier_time_  all of its block, up to the last barrier of the whole block
//   thread_clocks::lanes         its warp, through bar.warp.sync
//   thread_clocks::acquired      anyone, through memory or a barrier of some warps
#pragma once

#include "cpu/check/access_record.hpp"
#include "cpu/check/vector_clock.hpp"

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace ptxrt::cpu::check {

/// One clock for each `memory_scope`.
struct scoped_clocks : std::array<vector_clock, 3> {
  vector_clock &at(memory_scope scope) { return (*this)[static_cast<size_t>(scope)]; }
  std::span<vector_clock> within(memory_scope scope) {
    return {data(), static_cast<size_t>(scope) + 1};
  }
};

/// What was released with the value at one address. Atomics add to it, and a store replaces it.
struct sync_object {
  vector_clock clock;
  uint64_t sequence = 0; ///< Identifies the release sequence.
  uint64_t writer = 0;
};

using sync_map = std::unordered_map<uint64_t, sync_object>;

struct thread_clocks {
  uint32_t time = 0;
  uint8_t warp = 0;
  uint8_t lane = 0;
  vector_clock acquired;
  scoped_clocks fenced; ///< What a strong store of this scope releases, thanks to a fence.
  /// What a fence of each scope would acquire, thanks to relaxed loads. Most are never followed by
  /// a fence, so the clocks are joined only at one.
  std::unique_ptr<std::array<sync_map, 3>> unfenced;
  lane_times lanes = {};

  /// A strong read of `address` has found a release, which takes a scope of `needed` to acquire.
  void observe(uint64_t address, const sync_object &source, memory_order order,
               memory_scope needed);
  /// At a fence.
  void acquire(memory_scope scope);
};

class block_clocks {
public:
  explicit block_clocks(size_t warps) : threads_(warps * 32) {}

  void start(uint32_t block);

  uint32_t block() const { return block_; }
  /// Whether the clock may wrap within a round.
  bool is_exhausted() const { return time_ > UINT32_MAX / 2; }
  /// The time of what `self` does next.
  uint32_t time_of(const thread_clocks &self) const {
    if (is_barrier_only_) [[likely]] {
      return barrier_time_;
    }
    return std::max(self.time, barrier_time_);
  }
  /// Whether only barriers of the whole block have ordered anything. The threads' own clocks then
  /// hold their initial values, and need not be touched.
  bool is_barrier_only() const { return is_barrier_only_; }
  void leave_barrier_only() { is_barrier_only_ = false; }
  thread_clocks &thread(uint32_t warp, uint32_t lane) { return threads_[warp * 32 + lane]; }

  /// The lanes of `earlier` whose access does not happen before what `self` does next.
  uint32_t unordered_lanes(const access_record &earlier, const thread_clocks &self) const {
    const bool is_ordered =
        earlier.block == block_ &&
        (earlier.time < barrier_time_ ||
         (earlier.access.warp == self.warp && earlier.lanes == uint32_t{1} << self.lane));
    return is_ordered ? 0 : look_up(earlier, self);
  }

  /// Whether an acquiring fence in some thread of the block would order `earlier`.
  bool lacks_only_acquire(const access_record &earlier) const;

  /// All that happens before what `self` does next.
  vector_clock release(const thread_clocks &self) { return release(self.warp, 1U << self.lane); }
  /// The same for some lanes of a warp, together.
  vector_clock release(uint32_t warp, uint32_t lanes);

  void sync_warp(uint32_t warp, uint32_t lanes);
  void sync_block();

private:
  uint32_t look_up(const access_record &earlier, const thread_clocks &self) const;
  std::pair<lane_times, vector_clock> gather(uint32_t warp, uint32_t lanes);

  std::vector<thread_clocks> threads_;
  bool is_barrier_only_ = false;
  uint32_t block_ = 0;
  uint32_t time_ = 0;
  uint32_t barrier_time_ = 0;
  vector_clock up_to_barrier_; ///< `barrier_time_` as a vector clock, made at its first use.
};

} // namespace ptxrt::cpu::check
