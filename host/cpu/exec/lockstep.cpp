#include "cpu/exec/lockstep.hpp"

#include "cpu/exec/lanes.hpp"
#include "cpu/exec/thread.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu {
namespace {

/// Lanes wait 1,024 turns for others that may be polling, and 256 times as long for a plain loop.
constexpr uint32_t lockstep_patience = 1024 * polling_cost;
constexpr uint32_t most_repeats = 32;

constexpr uint32_t point_of(uint64_t place) { return static_cast<uint32_t>(place); }

} // namespace

uint32_t lockstep::earliest_of(uint32_t lanes) const {
  uint64_t earliest = UINT64_MAX;
  uint32_t group = 0;
  for_each_lane(lanes, [&](uint32_t lane) {
    if (places[lane] < earliest) {
      earliest = places[lane];
      group = 0;
    }
    group |= (places[lane] == earliest ? 1U : 0U) << lane;
  });
  return group;
}

uint32_t lockstep::next_group(uint32_t running) {
  left_behind_ &= running | waiting;
  for_each_lane(left_behind_ & waiting, [&](uint32_t lane) {
    left_behind_ &= ~((places[lane] >= rejoin_at_ ? 1U : 0U) << lane);
  });
  if (left_behind_ == (running | waiting)) {
    left_behind_ = 0;
  }
  const std::array sets = {~left_behind_, left_behind_};
  for (size_t index = 0; index < sets.size(); ++index) {
    if ((sets[index] & waiting) != 0 && (sets[index] & running) == 0 && budgets_[index] > 0) {
      const uint32_t group = earliest_of(sets[index] & waiting);
      budgets_[index] -= std::popcount(group);
      waiting &= ~group;
      stalled_ &= ~group;
      return group;
    }
  }
  return 0;
}

void lockstep::lose_patience(spin_exits known) {
  const uint32_t cost = is_preempted_ || yield_costs >= polling_cost ? polling_cost : 1;
  impatience_ = stalled_ == 0 ? 0 : impatience_ + cost;
  stalled_ = stalled_ == 0 ? waiting : stalled_;
  if (impatience_ >= lockstep_patience) {
    impatience_ = 0;
    const uint64_t place = places[std::countr_zero(earliest_of(stalled_))];
    known[point_of(place)].store(true, std::memory_order_relaxed);
  }
}

uint32_t lockstep::starved_lanes(spin_exits known) const {
  uint32_t starved = 0;
  for_each_lane(waiting, [&](uint32_t lane) {
    starved |= (known[point_of(places[lane])].load(std::memory_order_relaxed) ? 1U : 0U) << lane;
  });
  return earliest_of((starved & stalled_) != 0 ? starved & stalled_ : starved);
}

bool lockstep::leave_behind(uint32_t running, uint64_t place) {
  uint32_t late = running;
  for_each_lane(waiting, [&](uint32_t lane) { late |= (places[lane] < place ? 1U : 0U) << lane; });
  if (late == left_behind_) {
    return false;
  }
  left_behind_ = late;
  rejoin_at_ = place;
  budgets_ = {full_budget, 0};
  return true;
}

uint32_t lockstep::release_some(uint32_t &yielded, uint32_t busy, spin_exits known) {
  const uint32_t running = yielded | busy;
  is_in_turn_ = true;
  if (const uint32_t group = next_group(running); group != 0) {
    return group;
  }
  is_preempted_ = waiting != 0 && std::ranges::min(budgets_) <= 0;
  if (rescues_ == 0) {
    lose_patience(known);
  }
  // The lanes that wait may hold a lock that other warps spin on. So starved ones go on at once,
  // and for stalled ones the turn is repeated.
  if (const uint32_t starved = starved_lanes(known);
      starved != 0 && rescues_ < 32 && leave_behind(running, places[std::countr_zero(starved)])) {
    ++rescues_;
    return next_group(running);
  }
  yield_costs = 0;
  budgets_.fill(full_budget);
  if (rescues_ == 0 && impatience_ != 0 && ++repeats_ < most_repeats) {
    if (const uint32_t group = yielded != 0 ? std::exchange(yielded, 0) : next_group(running)) {
      return group;
    }
  }
  is_in_turn_ = false;
  rescues_ = repeats_ = 0;
  return 0;
}

} // namespace ptxrt::cpu
