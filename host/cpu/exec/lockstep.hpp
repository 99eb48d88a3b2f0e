// Keeps the lanes of a warp together, for code that counts on that. Both engines use it.
//
// Lanes stop at convergence points, which lower/convergence.hpp puts around volatile accesses. Once
// no lane of the warp is running, those at the earliest place go on. So lanes that skip a branch or
// leave a loop wait for the rest, as on a GPU.
//
// The rest may be spinning on those that wait. When patience runs out they are left behind, as a
// set that takes its own turns, until they catch up. The point where lanes waited in vain is
// remembered, so that a lock costs that wait once and not for each holder.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

namespace ptxrt::cpu {

/// The lower, the earlier. A call is a convergence point too, so whoever is deeper in calls is
/// behind the rest. Generated code computes the same.
constexpr uint64_t convergence_place(uint32_t call_depth, uint32_t point) {
  return uint64_t{~call_depth} << 32 | point;
}

/// A lane leaves a point with this much, so that it seldom yields with a lock in its hands.
inline constexpr int32_t fuel_after_convergence = 2048;

/// For each convergence point of a module, whether lanes have waited there in vain.
using spin_exits = std::span<std::atomic<bool>>;

/// What lanes write as they stop.
struct lane_stops {
  uint32_t waiting = 0;
  uint32_t yield_costs = 0; ///< The OR of what lanes paid last before they yielded.
  std::array<uint64_t, 32> places = {};
};

class lockstep : public lane_stops {
public:
  void wait(uint32_t lane, uint64_t place) {
    waiting |= 1U << lane;
    places[lane] = place;
  }

  /// Call it when no lane is ready, until it returns none, which ends the warp's turn. Returns the
  /// lanes that go on now. It may take them from `yielded`. `busy` are the others that will
  /// go on by themselves.
  uint32_t release(uint32_t &yielded, uint32_t busy, spin_exits known) {
    return (waiting | left_behind_) == 0 && !is_in_turn_ ? 0 : release_some(yielded, busy, known);
  }

  /// Whether lanes wait only because the last turn was used up.
  bool is_preempted() const { return is_preempted_; }

private:
  /// For each turn, in lanes that are released.
  static constexpr int32_t full_budget = 256;

  uint32_t release_some(uint32_t &yielded, uint32_t busy, spin_exits known);
  uint32_t next_group(uint32_t running);
  uint32_t earliest_of(uint32_t lanes) const;
  void lose_patience(spin_exits known);
  /// The first group that waits where that has been in vain.
  uint32_t starved_lanes(spin_exits known) const;
  /// Returns false if nobody holds up the lanes at `place`.
  bool leave_behind(uint32_t running, uint64_t place);

  uint32_t left_behind_ = 0;
  uint64_t rejoin_at_ = 0;
  /// Of the lanes in front, and of those left behind.
  std::array<int32_t, 2> budgets_ = {full_budget, full_budget};
  uint32_t stalled_ = 0; ///< These have not moved since `impatience_` was zero.
  uint32_t impatience_ = 0;
  // Of the present turn.
  uint32_t rescues_ = 0;
  uint32_t repeats_ = 0;
  bool is_in_turn_ = false;
  bool is_preempted_ = false;
};

} // namespace ptxrt::cpu
