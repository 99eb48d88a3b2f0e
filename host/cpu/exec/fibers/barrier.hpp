// One of a block's numbered barriers. It counts whole warps.
#pragma once

#include "cpu/exec/fibers/warp.hpp"
#include "cpu/exec/observer.hpp"

namespace ptxrt::cpu {

class barrier {
public:
  /// Returns the lanes of the thread's warp that have arrived.
  uint32_t arrive(const fiber &thread, barrier_arrival arrival) {
    waiting_[thread.warp] |= arrival.waits << thread.lane;
    last_ = arrival;
    last_warp_ = thread.warp;
    threads_ += 1;
    votes_ += arrival.predicate;
    return arrived_[thread.warp] |= 1U << thread.lane;
  }

  /// Counts warp `index` if its live lanes have all arrived, and readies every waiting thread if
  /// that completes the barrier.
  std::optional<barrier_completion> try_release(std::span<warp> warps, uint32_t live_warps,
                                                uint32_t index);

  /// Whether some lanes of the warp have arrived, and wait for the rest of it.
  bool has_partial_warp(uint32_t index) const { return arrived_[index] != 0; }
  /// Null if no thread has arrived since the barrier last completed.
  const barrier_arrival *last_arrival() const { return threads_ == 0 ? nullptr : &last_; }
  bool repeats_last_arrival(uint32_t index, barrier_arrival next) const {
    return threads_ != 0 && last_warp_ == index && last_.line == next.line &&
           last_.threads == next.threads && last_.is_aligned == next.is_aligned;
  }

private:
  std::array<uint32_t, 32> arrived_ = {}; ///< By warp, the lanes that have arrived.
  std::array<uint32_t, 32> waiting_ = {}; ///< Those of them that wait.
  barrier_arrival last_ = {};
  uint32_t last_warp_ = 0;
  uint32_t whole_warps_ = 0; ///< The warps whose live lanes have all arrived.
  uint32_t threads_ = 0;
  uint32_t votes_ = 0;
};

} // namespace ptxrt::cpu
