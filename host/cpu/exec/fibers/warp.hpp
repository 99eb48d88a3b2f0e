// The lanes of one warp on the fiber engine, as masks by state, and their collectives.
#pragma once

#include "cpu/exec/fibers/fiber.hpp"
#include "cpu/exec/fibers/schedule_rng.hpp"
#include "cpu/exec/lockstep.hpp"

#include <optional>

namespace ptxrt::cpu {

/// A live lane that is in no mask of a state waits at a barrier.
struct warp : lockstep {
  std::array<fiber *, 32> lanes = {}; ///< Null until a lane starts, and after it exits.
  uint32_t live = 0;
  uint32_t started = 0;
  uint32_t asleep = 0;
  uint32_t at_collective = 0;
  uint32_t at_active_mask = 0;
  uint32_t rounds_waited = 0;

  /// The lanes that will continue by themselves in a later time slice.
  uint32_t running() const { return yielded | asleep | at_active_mask; }
  /// The lanes that only another thread can ready.
  uint32_t blocked() const { return live & ~(ready | yielded | asleep | at_active_mask | waiting); }

  /// The lanes that `waiter`'s collective still waits for. Exited lanes count as arrived.
  uint32_t missing_from(const fiber &waiter) const;
  /// Readies the lanes of `waiter`'s collective, and returns true, if they have all arrived.
  bool try_complete(const fiber &waiter);

  /// Readies one group of lanes that wait at the same `activemask` under the same calls. Returns
  /// false if there is none, or if it should wait for other lanes to catch up.
  bool release_converged(schedule_rng *rng);
};

constexpr bool is_shuffle(services::collective operation) {
  return operation >= services::collective::shuffle_up &&
         operation <= services::collective::shuffle_index;
}

/// The lane that a shuffle reads. Null if that is out of bounds, and the reader keeps its value.
std::optional<uint32_t> source_lane(const fiber &reader);

} // namespace ptxrt::cpu
