#include "cpu/exec/lockstep.hpp"

#include "cpu/exec/device_clock.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu {
namespace {

// Both must pass, as a warp gets few time slices on a busy host, and those of a spin are short.
constexpr uint32_t timeout_slices = 1 << 15;
constexpr uint64_t timeout_nanoseconds = 2'000'000'000;

constexpr uint32_t max_repeats = 64;

} // namespace

uint32_t lockstep::earliest_of(uint32_t lanes) const {
  uint64_t earliest = UINT64_MAX;
  uint32_t group = 0;
  for_each_lane(lanes, [&](uint32_t lane) {
    if (positions[lane] < earliest) {
      earliest = positions[lane];
      group = 0;
    }
    group |= (positions[lane] == earliest ? 1U : 0U) << lane;
  });
  return group;
}

uint32_t lockstep::next_group(uint32_t running) {
  lagging_ &= running | waiting;
  lagging_ &= ~lanes_where(lagging_ & waiting,
                           [&](uint32_t lane) { return positions[lane] >= rejoin_at_; });
  if (lagging_ == (running | waiting)) {
    lagging_ = 0;
  }
  const std::array sets = {~lagging_, lagging_};
  for (size_t index = 0; index < sets.size(); ++index) {
    if ((sets[index] & waiting) != 0 && (sets[index] & running) == 0 && budgets_[index] > 0) {
      const uint32_t group = earliest_of(sets[index] & waiting);
      const bool works = (group & ~spins.spinning()) != 0;
      has_released_work_ |= works;
      budgets_[index] -= works ? std::popcount(group) : full_budget / 4;
      waiting &= ~group;
      stuck_ &= ~group;
      return group;
    }
  }
  return 0;
}

uint32_t lockstep::lanes_before(uint32_t group, uint32_t running) const {
  const uint64_t position = positions[std::countr_zero(group)];
  return running | lanes_where(waiting, [&](uint32_t lane) { return positions[lane] < position; });
}

std::atomic<bypass_policy> &lockstep::policy_of(uint32_t group, stall_state &shared) const {
  return shared.points[static_cast<uint32_t>(positions[std::countr_zero(group)])];
}

uint32_t lockstep::blocked_by_spinners(uint32_t running, stall_detector &stall) {
  const uint32_t spinning = spins.confirm(running | waiting);
  const uint32_t group = spinning == 0 ? 0 : earliest_of(waiting & ~spinning);
  if (group == 0 || (running & ~spinning) != 0 || lanes_before(group, running) == 0) {
    return 0;
  }
  std::atomic<bypass_policy> &policy = policy_of(group, stall.shared);
  if (policy == bypass_policy::none && std::exchange(stall.is_stalled, false)) {
    policy = bypass_policy::spinning_lanes;
  }
  return policy == bypass_policy::none ? 0 : group;
}

uint32_t lockstep::timed_out(stall_state &shared) {
  if (stuck_ == 0) {
    stuck_ = waiting;
    stuck_slices_ = 0;
    return 0;
  }
  if (++stuck_slices_ == 1) {
    stuck_since_ = device_clock::now();
  }
  const uint32_t group = earliest_of(stuck_);
  if (stuck_slices_ >= timeout_slices &&
      device_clock::now() - stuck_since_ >= timeout_nanoseconds) {
    policy_of(group, shared) = bypass_policy::any_lanes;
    stuck_slices_ = 0;
  }
  return policy_of(group, shared) == bypass_policy::any_lanes ? group : 0;
}

bool lockstep::expects_spinners(uint32_t running, stall_state &shared) const {
  const uint32_t bypassing = lanes_where(waiting & ~spins.spinning(), [&](uint32_t lane) {
    return policy_of(1U << lane, shared) != bypass_policy::none;
  });
  return bypassing != 0 && lanes_before(earliest_of(bypassing), running) != 0;
}

bool lockstep::bypass(uint32_t group, uint32_t running) {
  const uint32_t behind = group == 0 ? lagging_ : lanes_before(group, running);
  if (behind == lagging_) {
    return false;
  }
  lagging_ = behind;
  rejoin_at_ = positions[std::countr_zero(group)];
  budgets_ = {full_budget, 0};
  return true;
}

uint32_t lockstep::choose_lanes(uint32_t running, stall_detector &stall) {
  is_in_slice_ = true;
  if (const uint32_t group = next_group(running); group != 0) {
    return group;
  }
  is_preempted_ = waiting != 0 && std::ranges::min(budgets_) <= 0;
  // The group bypasses within this time slice, as it may hold a lock that other warps spin on.
  if (waiting != 0 && bypasses_ < 32 &&
      (bypass(blocked_by_spinners(running, stall), running) ||
       (bypasses_ == 0 && bypass(timed_out(stall.shared), running)))) {
    ++bypasses_;
    return next_group(running);
  }
  budgets_.fill(full_budget);
  // For the same reason, the lanes behind get extra slices now, to show whether they spin.
  if (repeats_ < max_repeats && expects_spinners(running, stall.shared)) {
    ++repeats_;
    const uint32_t unconfirmed = yielded & ~spins.confirm(yielded);
    yielded &= ~unconfirmed;
    if (const uint32_t group = unconfirmed != 0 ? unconfirmed : next_group(running); group != 0) {
      return group;
    }
  }
  is_in_slice_ = false;
  bypasses_ = repeats_ = 0;
  return 0;
}

bool lockstep::take_progress(uint32_t running) {
  const uint32_t maybe_spinning = running | (waiting & spins.spinning());
  const bool will_work = spins.confirm(maybe_spinning) != maybe_spinning;
  const bool has_changed = spins.take_change();
  return std::exchange(has_released_work_, false) || has_changed || will_work;
}

} // namespace ptxrt::cpu
