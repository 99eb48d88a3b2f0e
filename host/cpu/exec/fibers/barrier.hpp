// One of a block's numbered barriers. It counts whole warps.
#pragma once

#include "cpu/exec/fibers/warp.hpp"

#include <span>

namespace ptxrt::cpu {

struct barrier_arrival {
  uint32_t line;
  uint32_t threads : 29; ///< That the barrier waits for, or zero for every warp that is left.
  uint32_t predicate : 1;
  uint32_t waits : 1;
  uint32_t is_aligned : 1;
};

/// The threads that took part in a barrier that has completed.
struct barrier_completion {
  uint32_t warps;
  bool is_whole_block;
  std::array<uint32_t, 32> waited; ///< By warp, the lanes that did not just arrive.
};

class barrier {
public:
  /// Returns the lanes of the thread's warp that have arrived.
  uint32_t arrive(const fiber &thread, barrier_arrival arrival) {
    waiting_[thread.warp] |= arrival.waits << thread.lane;
    last_ = arrival;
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

private:
  std::array<uint32_t, 32> arrived_ = {}; ///< By warp, the lanes that have arrived.
  std::array<uint32_t, 32> waiting_ = {}; ///< Those of them that wait.
  barrier_arrival last_ = {};
  uint32_t whole_warps_ = 0; ///< The warps whose live lanes have all arrived.
  uint32_t threads_ = 0;
  uint32_t votes_ = 0;
};

} // namespace ptxrt::cpu
