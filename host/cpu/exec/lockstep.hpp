// Keeps the lanes of a warp in lockstep, for code that relies on that. All engines use it.
//
// The compiler puts convergence points around volatile accesses, and a lane that reaches one waits.
// Once no lane of the warp is running, the lanes at the earliest position continue. So lanes that
// skip a branch or leave a loop wait for the rest, as on a GPU.
//
// The rest may be spinning on the lanes that wait. If they all spin and the launch has stalled, the
// waiting lanes bypass them, and they are scheduled as a separate, lagging set until they catch up.
// The launch remembers the point, so that a lock costs one stall and not one for each holder. A
// timeout covers the spins that `spin_tracker` mistakes for work.
#pragma once

#include "cpu/exec/spin_tracker.hpp"
#include "cpu/exec/stall_detector.hpp"

namespace ptxrt::cpu {

class lockstep : public warp_state {
public:
  void wait(uint32_t lane, uint64_t position) {
    waiting |= 1U << lane;
    positions[lane] = position;
  }

  /// Sets `ready` to the lanes that continue now, and returns whether there are any. Call it each
  /// time that no lane is ready, until it returns false, which ends the warp's time slice.
  /// `running` are the lanes that will continue by themselves in a later slice. It may take lanes
  /// from `yielded`.
  bool release(uint32_t running, stall_detector &stall) {
    ready = (waiting | lagging_) == 0 && !is_in_slice_ ? 0 : choose_lanes(running, stall);
    return ready != 0;
  }

  /// Whether lanes wait only because the last time slice ran out.
  bool is_preempted() const { return is_preempted_; }
  /// After a time slice: whether the warp did, or is about to do, anything but spin and wait.
  bool take_progress(uint32_t running);

  spin_tracker spins;

private:
  /// The number of lanes that one time slice may release.
  static constexpr int32_t full_budget = 256;

  uint32_t choose_lanes(uint32_t running, stall_detector &stall);
  uint32_t next_group(uint32_t running);
  uint32_t earliest_of(uint32_t lanes) const;
  /// The lanes that `group` waits for.
  uint32_t lanes_before(uint32_t group, uint32_t running) const;
  std::atomic<bypass_policy> &policy_of(uint32_t group, stall_state &shared) const;
  // Each of these two returns a group that should wait no longer, or none.
  uint32_t blocked_by_spinners(uint32_t running, stall_detector &stall);
  uint32_t timed_out(stall_state &shared);
  /// Whether lanes wait at a point where the lanes behind them have turned out to spin before.
  bool expects_spinners(uint32_t running, stall_state &shared) const;
  /// Lets `group` run ahead of the lanes that it waits for. Returns false if that changes nothing.
  bool bypass(uint32_t group, uint32_t running);

  uint32_t lagging_ = 0;
  uint64_t rejoin_at_ = 0;
  /// Of the leading lanes, and of the lagging ones.
  std::array<int32_t, 2> budgets_ = {full_budget, full_budget};
  // Waiting lanes that have not moved for a while.
  uint32_t stuck_ = 0;
  uint32_t stuck_slices_ = 0;
  uint64_t stuck_since_ = 0;
  // In this time slice.
  uint32_t bypasses_ = 0;
  uint32_t repeats_ = 0;
  bool is_in_slice_ = false;
  bool is_preempted_ = false;
  bool has_released_work_ = false;
};

} // namespace ptxrt::cpu
