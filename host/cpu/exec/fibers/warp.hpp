#pragma once

#include "cpu/exec/fibers/fiber.hpp"
#include "cpu/exec/fibers/schedule_rng.hpp"
#include "cpu/exec/lanes.hpp"
#include "cpu/exec/lockstep.hpp"

#include <array>

namespace ptxrt::cpu {

/// The lanes of one warp, as masks by state. A live lane in none of them waits at a barrier.
struct warp : lockstep {
  std::array<fiber *, 32> lanes = {}; ///< Null until a lane starts, and after it exits.
  uint32_t live = 0;
  uint32_t started = 0;
  uint32_t asleep = 0;
  uint32_t at_collective = 0;
  uint32_t at_active_mask = 0;
  uint32_t rounds_waited = 0;

  /// The lanes that will go on by themselves in a later turn.
  uint32_t running() const { return yielded | asleep | at_active_mask; }
  /// The lanes that only another thread can ready.
  uint32_t blocked() const { return live & ~(ready | yielded | asleep | at_active_mask | waiting); }

  /// The lanes that `waiter`'s collective still waits for. Exited lanes count as come.
  uint32_t missing_from(const fiber &waiter) const;
  /// Readies the lanes of `waiter`'s collective, and returns true, if they have all come.
  bool try_complete(const fiber &waiter);
  /// Under `--check`, gives the results of a completed collective their unwritten bits.
  void pass_unwritten_bits(const fiber &waiter) const;

  /// Readies one group of lanes that wait at the same `activemask` under the same calls. Returns
  /// false if there is none, or if it should wait for other lanes to catch up.
  bool release_converged(hostility *chance);
  /// The same for lanes at a convergence point. No lane may be ready.
  bool release_in_lockstep(stall_detector &stall) {
    ready = release(running(), stall);
    return ready != 0;
  }
};

} // namespace ptxrt::cpu
