#pragma once

#include "cpu/exec/fibers/warp.hpp"

#include <span>

namespace ptxrt::cpu {

/// One of a block's numbered barriers. It counts whole warps.
class barrier {
public:
  struct arrival {
    uint32_t line;
    uint32_t threads : 29; ///< That the barrier waits for, or zero for every warp that is left.
    uint32_t predicate : 1;
    uint32_t waits : 1;
    uint32_t is_aligned : 1;
  };

  /// Who took part in a barrier that has completed.
  struct passage {
    uint32_t warps;
    bool is_for_all;
    std::array<uint32_t, 32> waited; ///< By warp, the lanes that did not just arrive.
  };

  /// Returns the lanes of the thread's warp that have come.
  uint32_t arrive(const fiber &thread, arrival how) {
    waiting_[thread.warp] |= how.waits << thread.lane;
    last_of_warp_[thread.warp] = how;
    if (how.is_aligned) {
      last_aligned_ = how;
    }
    last_ = how;
    threads_ += 1;
    votes_ += how.predicate;
    return arrived_[thread.warp] |= 1U << thread.lane;
  }

  /// An earlier arrival that PTX does not allow beside this one, or null.
  const arrival *clash_with(const fiber &thread, arrival how) const {
    if (const arrival &sibling = last_of_warp_[thread.warp];
        sibling.line != how.line && arrived_[thread.warp] != 0 &&
        (how.is_aligned || sibling.is_aligned)) {
      return &sibling;
    }
    if (last_.threads != how.threads && threads_ != 0 && last_.threads != 0 && how.threads != 0) {
      return &last_;
    }
    // Warps with different jobs may meet at a barrier that has a count, each by its own
    // instruction.
    const bool is_copy = last_aligned_.line != how.line && how.is_aligned && how.threads == 0 &&
                         last_aligned_.is_aligned && last_aligned_.threads == 0;
    return is_copy ? &last_aligned_ : nullptr;
  }

  /// Takes note if the live lanes of a warp have all come, and readies every waiting thread if that
  /// completes the barrier.
  std::optional<passage> try_release(std::span<warp> warps, uint32_t live_warps, uint32_t index);

private:
  std::array<uint32_t, 32> arrived_ = {}; ///< By warp, the lanes that have come.
  std::array<uint32_t, 32> waiting_ = {}; ///< Those of them that wait.
  std::array<arrival, 32> last_of_warp_ = {};
  arrival last_ = {};
  arrival last_aligned_ = {};
  uint32_t whole_warps_ = 0; ///< The warps whose live lanes have all come.
  uint32_t threads_ = 0;
  uint32_t votes_ = 0;
};

} // namespace ptxrt::cpu
