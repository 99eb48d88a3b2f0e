#include "cpu/exec/block.hpp"

#include "cpu/exec/faults.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu {
namespace {

constexpr uint32_t first_bits(uint64_t count) { return count >= 32 ? ~0U : (1U << count) - 1; }

} // namespace

block::block(launch &owner, fiber_pool &fibers)
    : owner_(owner), fibers_(fibers), state_(owner.common_state()), shared_(state_.shared_size),
      warps_((state_.block_dim.volume() + 31) / 32) {
  state_.shared = shared_.data();
  for (uint64_t thread = 0; thread < state_.block_dim.volume(); ++thread) {
    thread_indices_.push_back(unflatten(thread, state_.block_dim));
  }
}

void block::start(uint64_t index) {
  state_.block_idx = unflatten(index, state_.grid_dim);
  state_.multiprocessor = index % limits::multiprocessors;
  std::ranges::fill(shared_, std::byte{poison});
  for (size_t each = 0; each < warps_.size(); ++each) {
    warps_[each].live = warps_[each].ready = first_bits(thread_indices_.size() - each * 32);
  }
  live_warps_ = first_bits(warps_.size());
  for_each_lane(std::exchange(barriers_in_use_, 0), [&](uint32_t id) { barriers_[id] = {}; });
  random_ = static_cast<uint32_t>(index);
}

block::progress block::run_round() {
  for_each_lane(live_warps_, [&](uint32_t index) { run_warp(index); });
  if (live_warps_ == 0 || has_failed_) {
    return progress::ended;
  }
  uint32_t running = 0;
  uint32_t asleep = 0;
  for (const warp &each : warps_) {
    running |= each.ready | each.yielded;
    asleep |= each.asleep | each.at_active_mask;
  }
  if ((running | asleep) == 0) {
    report_deadlock();
    return progress::ended;
  }
  return running != 0 ? progress::running : progress::asleep;
}

void block::run_warp(uint32_t index) {
  warp &self = warps_[index];
  self.ready |= std::exchange(self.yielded, 0);
  const uint64_t now = self.asleep == 0 ? 0 : services::nanoseconds();
  for_each_lane(self.asleep, [&](uint32_t lane) {
    self.ready |= (self.lanes[lane]->wake_time <= now ? 1U : 0U) << lane;
  });
  self.asleep &= ~self.ready;

  while (!has_failed_ && (self.ready != 0 || self.release_converged())) {
    const uint32_t lane = std::countr_zero(self.ready);
    self.ready &= self.ready - 1;
    if (self.lanes[lane] == nullptr) {
      fiber &fresh = fibers_.take();
      fresh.reset(run_lanes);
      adopt(fresh, index, lane);
    }
    self.lanes[lane]->resume();
  }
}

void block::run_lanes(fiber &thread) {
  block &self = *thread.owner;
  warp &lanes = self.warps_[thread.warp];
  const device_function entry = self.owner_.entry();
  for (;;) {
    entry(&thread, nullptr);
    const uint32_t next = std::countr_zero(lanes.ready);
    if (lanes.ready == 0 || lanes.lanes[next] != nullptr) {
      self.exit(thread);
    }
    lanes.ready &= lanes.ready - 1;
    self.retire(thread);
    self.adopt(thread, thread.warp, next);
  }
}

void block::adopt(fiber &thread, uint32_t warp_index, uint32_t lane) {
  warps_[warp_index].lanes[lane] = &thread;
  thread.owner = this;
  thread.block = &state_;
  thread.thread_idx = thread_indices_[warp_index * 32 + lane];
  thread.lane = lane;
  thread.warp = warp_index;
  thread.local_top = 0;
  thread.call_depth = 0;
  refuel(thread);
}

void block::refuel(fiber &thread) {
  // Uneven turns interleave threads at different points, and repeatably.
  random_ = random_ * 1664525 + 1013904223;
  thread.fuel = static_cast<int32_t>(random_ >> 20);
}

void block::retire(const fiber &thread) {
  warp &self = warps_[thread.warp];
  self.lanes[thread.lane] = nullptr;
  self.live &= ~(1U << thread.lane);
  if (self.live == 0) {
    live_warps_ &= ~(1U << thread.warp);
  }
  for_each_lane(self.at_collective, [&](uint32_t lane) { self.try_complete(*self.lanes[lane]); });
  for_each_lane(barriers_in_use_, [&](uint32_t id) { try_release(id, thread.warp); });
}

void block::exit(fiber &thread) {
  retire(thread);
  fibers_.give_back(thread);
  thread.suspend();
  __builtin_unreachable();
}

void block::wait(fiber &thread, uint32_t warp::*state) {
  warps_[thread.warp].*state |= 1U << thread.lane;
  if (state == &warp::yielded) {
    refuel(thread);
  }
  thread.suspend();
}

void block::join_collective(fiber &thread) {
  warp &self = warps_[thread.warp];
  self.at_collective |= 1U << thread.lane;
  self.try_complete(thread);
  thread.suspend();
}

void block::join_barrier(fiber &thread, uint32_t id, uint32_t threads, bool predicate, bool waits) {
  barrier &self = barriers_[id];
  barriers_in_use_ |= 1U << id;
  self.arrived[thread.warp] |= 1U << thread.lane;
  self.waiting[thread.warp] |= (waits ? 1U : 0U) << thread.lane;
  self.expected = threads;
  self.threads += 1;
  self.votes += predicate ? 1 : 0;
  try_release(id, thread.warp);
  thread.suspend();
}

void block::try_release(uint32_t id, uint32_t warp_index) {
  barrier &self = barriers_[id];
  warp &lanes = warps_[warp_index];
  if ((lanes.live & ~self.arrived[warp_index]) != 0) {
    return;
  }
  // A barrier counts whole warps. Lanes that only arrive wait for their own warp, and no longer.
  if (const uint32_t arrived = std::exchange(self.arrived[warp_index], 0); arrived != 0) {
    self.whole_warps |= 1U << warp_index;
    lanes.ready |= arrived & ~self.waiting[warp_index];
  }
  // Warps that have exited are excused only from a barrier of the whole block.
  const bool is_for_all = self.expected == 0 || self.expected == warps_.size() * 32;
  if (is_for_all ? (live_warps_ & ~self.whole_warps) != 0
                 : std::popcount(self.whole_warps) * 32U < self.expected) {
    return;
  }
  const uint64_t result = uint64_t{self.threads} << 32 | self.votes;
  for_each_lane(std::exchange(self.whole_warps, 0), [&](uint32_t index) {
    const uint32_t waiting = std::exchange(self.waiting[index], 0);
    for_each_lane(waiting, [&](uint32_t lane) { warps_[index].lanes[lane]->result = result; });
    warps_[index].ready |= waiting;
  });
  self.threads = self.votes = 0;
}

std::string block::place_of(const fiber &thread, uint32_t line) const {
  return cpu::place_of(state_.block_idx, thread.thread_idx, line);
}

void block::fail(fiber &thread, cu::result status, uint32_t line, std::string_view what) {
  owner_.fail({status, fmt::format("{}: {}", place_of(thread, line), what)});
  has_failed_ = true;
  thread.suspend();
  __builtin_unreachable();
}

void block::report_deadlock() {
  const warp &first = warps_[std::countr_zero(live_warps_)];
  const fiber &thread = *first.lanes[std::countr_zero(first.live)];
  owner_.fail({cu::result::unknown,
               fmt::format("{}: deadlock; every thread of the block waits at a barrier or a warp "
                           "collective that cannot complete",
                           place_of(thread, thread.line))});
}

} // namespace ptxrt::cpu
