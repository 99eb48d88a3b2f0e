#include "cpu/exec/lockstep.hpp"

#include "cpu/abi/services.hpp"
#include "cpu/exec/lanes.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu {
namespace {

// Both must pass, as a warp gets few turns on a busy host, and the turns of a spin are short.
constexpr uint32_t deadline_turns = 1 << 15;
constexpr uint64_t deadline_nanoseconds = 2'000'000'000;

constexpr uint32_t most_repeats = 64;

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
  left_behind_ &= running | waiting;
  for_each_lane(left_behind_ & waiting, [&](uint32_t lane) {
    left_behind_ &= ~((positions[lane] >= rejoin_at_ ? 1U : 0U) << lane);
  });
  if (left_behind_ == (running | waiting)) {
    left_behind_ = 0;
  }
  const std::array sets = {~left_behind_, left_behind_};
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
  const uint64_t place = positions[std::countr_zero(group)];
  for_each_lane(waiting,
                [&](uint32_t lane) { running |= (positions[lane] < place ? 1U : 0U) << lane; });
  return running;
}

std::atomic<gave_up_on> &lockstep::record_of(uint32_t group, stall_board &board) const {
  return board.points[static_cast<uint32_t>(positions[std::countr_zero(group)])];
}

uint32_t lockstep::held_by_spinners(uint32_t running, stall_detector &stall) {
  const uint32_t spinning = spins.confirm(running | waiting);
  const uint32_t group = spinning == 0 ? 0 : earliest_of(waiting & ~spinning);
  if (group == 0 || (running & ~spinning) != 0 || lanes_before(group, running) == 0) {
    return 0;
  }
  std::atomic<gave_up_on> &record = record_of(group, stall.board);
  if (record == gave_up_on::nobody && std::exchange(stall.is_stalled, false)) {
    record = gave_up_on::spinners;
  }
  return record == gave_up_on::nobody ? 0 : group;
}

uint32_t lockstep::overdue(stall_board &board) {
  if (stuck_ == 0) {
    stuck_ = waiting;
    stuck_turns_ = 0;
    return 0;
  }
  if (++stuck_turns_ == 1) {
    stuck_since_ = services::nanoseconds();
  }
  const uint32_t group = earliest_of(stuck_);
  if (stuck_turns_ >= deadline_turns &&
      services::nanoseconds() - stuck_since_ >= deadline_nanoseconds) {
    record_of(group, board) = gave_up_on::anybody;
    stuck_turns_ = 0;
  }
  return record_of(group, board) == gave_up_on::anybody ? group : 0;
}

bool lockstep::expects_spinners(uint32_t running, stall_board &board) const {
  uint32_t suspects = 0;
  for_each_lane(waiting & ~spins.spinning(), [&](uint32_t lane) {
    suspects |= (record_of(1U << lane, board) != gave_up_on::nobody ? 1U : 0U) << lane;
  });
  return suspects != 0 && lanes_before(earliest_of(suspects), running) != 0;
}

bool lockstep::let_pass(uint32_t group, uint32_t running) {
  const uint32_t late = group == 0 ? left_behind_ : lanes_before(group, running);
  if (late == left_behind_) {
    return false;
  }
  left_behind_ = late;
  rejoin_at_ = positions[std::countr_zero(group)];
  budgets_ = {full_budget, 0};
  return true;
}

uint32_t lockstep::release_some(uint32_t running, stall_detector &stall) {
  is_in_turn_ = true;
  if (const uint32_t group = next_group(running); group != 0) {
    return group;
  }
  is_preempted_ = waiting != 0 && std::ranges::min(budgets_) <= 0;
  // They pass in this very turn, for they may hold a lock that other warps spin on.
  if (waiting != 0 && passes_ < 32 &&
      (let_pass(held_by_spinners(running, stall), running) ||
       (passes_ == 0 && let_pass(overdue(stall.board), running)))) {
    ++passes_;
    return next_group(running);
  }
  budgets_.fill(full_budget);
  // For the same reason, the rest get the turns that it takes to show that they spin.
  if (repeats_ < most_repeats && expects_spinners(running, stall.board)) {
    ++repeats_;
    const uint32_t unproven = yielded & ~spins.confirm(yielded);
    yielded &= ~unproven;
    if (const uint32_t group = unproven != 0 ? unproven : next_group(running); group != 0) {
      return group;
    }
  }
  is_in_turn_ = false;
  passes_ = repeats_ = 0;
  return 0;
}

bool lockstep::take_progress(uint32_t running) {
  const uint32_t believed = running | (waiting & spins.spinning());
  const bool will_work = spins.confirm(believed) != believed;
  const bool has_news = spins.take_news();
  return std::exchange(has_released_work_, false) || has_news || will_work;
}

} // namespace ptxrt::cpu
