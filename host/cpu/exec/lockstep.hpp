// Keeps the lanes of a warp together, for code that counts on that. Both engines use it.
//
// Lanes stop at convergence points, which lower/passes/convergence.hpp puts around volatile
// accesses. Once no lane of the warp is running, those at the earliest place go on. So lanes that
// skip a branch or leave a loop wait for the rest, as on a GPU.
//
// The rest may be spinning on those that wait. If they all spin and the launch has stalled, they
// are left behind, as a set that takes its own turns until it catches up. The launch remembers the
// point, so that a lock costs one stall and not one for each holder. A deadline covers the spins
// that spin_tracker.hpp takes for work.
#pragma once

#include "cpu/abi/thread.hpp"
#include "cpu/exec/spin_tracker.hpp"
#include "cpu/exec/stall_detector.hpp"

namespace ptxrt::cpu {

class lockstep : public warp_state {
public:
  void wait(uint32_t lane, uint64_t place) {
    waiting |= 1U << lane;
    positions[lane] = place;
  }

  /// Call it when no lane is ready, until it returns none, which ends the warp's turn. Returns the
  /// lanes that go on now. `running` are those that will go on by themselves in a later turn. It
  /// may take lanes from those of them that have `yielded`.
  uint32_t release(uint32_t running, stall_detector &stall) {
    return (waiting | left_behind_) == 0 && !is_in_turn_ ? 0 : release_some(running, stall);
  }

  /// Whether lanes wait only because the last turn was used up.
  bool is_preempted() const { return is_preempted_; }
  /// After a turn: whether the warp did, or is about to do, anything but spin and wait.
  bool take_progress(uint32_t running);

  spin_tracker spins;

private:
  /// For each turn, in lanes that are released.
  static constexpr int32_t full_budget = 256;

  uint32_t release_some(uint32_t running, stall_detector &stall);
  uint32_t next_group(uint32_t running);
  uint32_t earliest_of(uint32_t lanes) const;
  /// Those that `group` waits for.
  uint32_t lanes_before(uint32_t group, uint32_t running) const;
  std::atomic<gave_up_on> &record_of(uint32_t group, stall_board &board) const;
  // Each returns a group that should wait no longer, or none.
  uint32_t held_by_spinners(uint32_t running, stall_detector &stall);
  uint32_t overdue(stall_board &board);
  /// Whether lanes are held up at a point where the rest have turned out to spin before.
  bool expects_spinners(uint32_t running, stall_board &board) const;
  /// Returns false if that changes nothing.
  bool let_pass(uint32_t group, uint32_t running);

  uint32_t left_behind_ = 0;
  uint64_t rejoin_at_ = 0;
  /// Of the lanes in front, and of those left behind.
  std::array<int32_t, 2> budgets_ = {full_budget, full_budget};
  // Some lanes that have not moved for a while.
  uint32_t stuck_ = 0;
  uint32_t stuck_turns_ = 0;
  uint64_t stuck_since_ = 0;
  // In this turn.
  uint32_t passes_ = 0;
  uint32_t repeats_ = 0;
  bool is_in_turn_ = false;
  bool is_preempted_ = false;
  bool has_released_work_ = false;
};

} // namespace ptxrt::cpu
