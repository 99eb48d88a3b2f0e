// Finds threads that reach one barrier with different counts, or through different instructions
// although the barrier is aligned.
#pragma once

#include "cpu/exec/fibers/barrier.hpp"

namespace ptxrt::cpu::check {

/// For one barrier of one block.
class barrier_check {
public:
  /// Records an arrival, unless PTX forbids it beside an earlier one, which it then returns.
  const barrier_arrival *arrive(const barrier &state, uint32_t warp, barrier_arrival next) {
    barrier_arrival &sibling = last_of_warp_[warp];
    if (sibling.line != next.line && state.has_partial_warp(warp) &&
        (next.is_aligned || sibling.is_aligned)) {
      return &sibling;
    }
    if (const barrier_arrival *last = state.last_arrival();
        last != nullptr && last->threads != next.threads && last->threads != 0 &&
        next.threads != 0) {
      return last;
    }
    // Specialised warps may meet at a barrier that has a count, each through its own instruction.
    if (last_aligned_.line != next.line && next.is_aligned && next.threads == 0 &&
        last_aligned_.is_aligned && last_aligned_.threads == 0) {
      return &last_aligned_;
    }
    sibling = next;
    last_aligned_ = next.is_aligned ? next : last_aligned_;
    return nullptr;
  }

  /// When the barrier completes, and when a block starts.
  void reset() { last_aligned_ = {}; }

private:
  std::array<barrier_arrival, 32> last_of_warp_ = {};
  barrier_arrival last_aligned_ = {};
};

} // namespace ptxrt::cpu::check
