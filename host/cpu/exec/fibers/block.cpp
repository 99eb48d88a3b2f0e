#include "cpu/exec/fibers/block.hpp"

#include "cpu/abi/modes.hpp"
#include "cpu/check/block_checker.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu {
namespace {

constexpr uint32_t first_bits(uint64_t count) { return count >= 32 ? ~0U : (1U << count) - 1; }

} // namespace

block::block(worker &host)
    : host_(host), checks_(modes::get().check), state_(host.work.common_state()),
      shared_(state_.shared_size), warps_((state_.block_dim.volume() + 31) / 32) {
  state_.shared = shared_.data();
  for (uint64_t thread = 0; thread < state_.block_dim.volume(); ++thread) {
    thread_indices_.push_back(unflatten(thread, state_.block_dim));
  }
  if (host.watch != nullptr) {
    watch_ = std::make_unique<check::block_watch>(*host.watch, warps_.size());
  }
}

block::~block() = default;

void block::start(uint64_t index) {
  start_block(state_, index);
  if (std::exchange(has_stranded_, false)) {
    std::ranges::fill(warps_, warp{});
  }
  for (size_t each = 0; each < warps_.size(); ++each) {
    warps_[each].live = warps_[each].ready = first_bits(thread_indices_.size() - each * 32);
    warps_[each].started = 0;
    warps_[each].spins.reset();
  }
  live_warps_ = first_bits(warps_.size());
  for_each_lane(std::exchange(barriers_in_use_, 0), [&](uint32_t id) { barriers_[id] = {}; });
  random_ = static_cast<uint32_t>(index);
  if (watch_) {
    watch_->start(index);
  }
}

block::progress block::run_round() {
  if (!host_.chance) {
    for_each_lane(live_warps_, [&](uint32_t index) { run_warp(index); });
  } else if (host_.chance->one_in(2)) {
    for (uint32_t left = host_.chance->some_of(live_warps_); left != 0;) {
      const uint32_t index = host_.chance->one_of(left);
      left &= ~(1U << index);
      run_warp(index);
    }
  }
  if (watch_) {
    watch_->end_round();
  }
  if (host_.stall.is_needed()) {
    host_.stall.has_progress |= live_warps_ == 0;
    for (warp &each : warps_) {
      host_.stall.has_progress |= each.take_progress(each.ready | each.running());
    }
  }
  if (live_warps_ == 0 || has_failed_) {
    return progress::ended;
  }
  uint32_t running = 0;
  uint32_t asleep = 0;
  for (const warp &each : warps_) {
    running |= each.ready | each.yielded | (each.is_preempted() ? 1 : 0);
    asleep |= each.asleep | each.at_active_mask | each.waiting;
  }
  if ((running | asleep) == 0) {
    if (!has_stranded_) {
      report_deadlock();
    }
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

  hostility *chance = host_.chance ? &*host_.chance : nullptr;
  while (!has_failed_ && (self.ready != 0 || self.release_converged(chance) ||
                          self.release_in_lockstep(host_.stall))) {
    take_ready(index).resume(&host_.scheduler);
  }
}

fiber &block::take_ready(uint32_t index) {
  warp &self = warps_[index];
  const uint32_t lane = next_lane(self);
  self.ready &= ~(1U << lane);
  if (self.lanes[lane] == nullptr) {
    fiber &fresh = host_.fibers.take();
    fresh.reset(run_lanes);
    adopt(fresh, index, lane);
  }
  if (host_.spin_period != 0) {
    self.lanes[lane]->last_period = host_.spin_period;
  }
  // A block's stacks do not fit the nearest cache, so the next two lanes are sent for in time.
  if (const fiber *next = self.lanes[(lane + 1) % 32]) {
    for (const size_t offset : {0, 64, 128, 192}) {
      __builtin_prefetch(static_cast<const char *>(next->suspended) + offset);
    }
    __builtin_prefetch(next);
  }
  if (const fiber *later = self.lanes[(lane + 2) % 32]) {
    __builtin_prefetch(static_cast<const void *>(&later->suspended));
  }
  return *self.lanes[lane];
}

void block::suspend(fiber &thread) {
  // Making a fiber can throw, which only the scheduler's stack allows.
  if (const warp &self = warps_[thread.warp];
      self.ready == 0 || ((self.ready & ~self.started) != 0 && !host_.fibers.has_idle())) {
    switch_stacks(&thread.suspended, host_.scheduler);
  } else if (fiber &next = take_ready(thread.warp); &next != &thread) {
    next.resume(&thread.suspended);
  }
}

void block::leave(fiber &thread) {
  switch_stacks(&thread.suspended, host_.scheduler);
  __builtin_unreachable();
}

uint32_t block::next_lane(const warp &lanes) {
  return host_.chance ? host_.chance->one_of(lanes.ready) : std::countr_zero(lanes.ready);
}

void block::run_lanes(fiber &thread) {
  block &self = *thread.owner;
  warp &lanes = self.warps_[thread.warp];
  const device_function entry = self.owner().entry();
  for (;;) {
    entry(&thread, nullptr);
    const uint32_t next = lanes.ready == 0 ? thread.lane : self.next_lane(lanes);
    if (lanes.lanes[next] != nullptr) {
      self.exit(thread);
    }
    lanes.ready &= ~(1U << next);
    self.retire(thread);
    self.adopt(thread, thread.warp, next);
  }
}

void block::adopt(fiber &thread, uint32_t warp_index, uint32_t lane) {
  warps_[warp_index].lanes[lane] = &thread;
  warps_[warp_index].started |= 1U << lane;
  thread.owner = this;
  thread.block = &state_;
  thread.thread_idx = thread_indices_[warp_index * 32 + lane];
  thread.lane = lane;
  thread.warp = warp_index;
  thread.local_top = 0;
  thread.call_depth = 0;
  thread.copies.pending.clear();
  refuel(thread);
  if (watch_) {
    static_cast<check::thread_notes &>(thread) = {
        watch_.get(), checks_ ? &watch_->order.thread(warp_index, lane) : nullptr};
    thread.line = owner().code().source->line;
  }
}

void block::refuel(fiber &thread) {
  random_ = next_random(random_);
  thread.fuel = static_cast<int32_t>(random_ >> 20);
}

void block::retire(const fiber &thread) {
  warp &self = warps_[thread.warp];
  self.lanes[thread.lane] = nullptr;
  self.live &= ~(1U << thread.lane);
  if (self.live == 0) {
    live_warps_ &= ~(1U << thread.warp);
  }
  if (watch_) {
    watch_->has_changed = true;
  }
  for_each_lane(self.at_collective, [&](uint32_t lane) { try_complete(*self.lanes[lane]); });
  for_each_lane(barriers_in_use_, [&](uint32_t id) { try_release(id, thread.warp); });
}

void block::exit(fiber &thread) {
  retire(thread);
  host_.fibers.give_back(thread);
  leave(thread);
}

std::byte *block::reach(fiber &thread, uint64_t address, access what) {
  return checks_ ? watch_->begin_access(thread, address, what)
                 : services::translate(&thread, address, std::bit_cast<uint64_t>(what));
}

void block::wait(fiber &thread, uint32_t warp::*state) {
  warps_[thread.warp].*state |= 1U << thread.lane;
  suspend(thread);
}

void block::yield(fiber &thread) {
  if (host_.spin_period != 0) {
    check::sample_spin(thread, host_.spin_period);
  }
  refuel(thread);
  wait(thread, &warp::yielded);
}

void block::converge(fiber &thread, uint32_t point) {
  if (host_.spin_period != 0) {
    check::sample_spin(thread, host_.spin_period);
  }
  thread.fuel = fuel_after_convergence;
  warps_[thread.warp].wait(thread.lane, convergence_position(thread.call_depth, point));
  suspend(thread);
}

void block::offer_switch(fiber &thread) {
  if (host_.chance && host_.chance->switches()) {
    thread.wake_time = services::nanoseconds() + (host_.chance->pause() - 1) * simulated_round;
    wait(thread, &warp::asleep);
  }
}

void block::try_complete(const fiber &waiter) {
  warp &self = warps_[waiter.warp];
  if (!self.try_complete(waiter) || !checks_) {
    return;
  }
  if (waiter.operation == services::collective::sync) {
    watch_->order.sync_warp(waiter.warp, waiter.mask);
  } else {
    self.pass_unwritten_bits(waiter);
    watch_->lockstep.note_wait(waiter.warp, waiter.mask & self.live);
  }
}

void block::join_collective(fiber &thread) {
  warps_[thread.warp].at_collective |= 1U << thread.lane;
  try_complete(thread);
  suspend(thread);
}

void block::join_barrier(fiber &thread, barrier::arrival how) {
  barrier &self = barriers_[thread.barrier];
  if (const barrier::arrival *clash = checks_ ? self.clash_with(thread, how) : nullptr;
      clash != nullptr || (checks_ && !how.waits)) {
    watch_->arrive(thread, how, clash);
  }
  barriers_in_use_ |= 1U << thread.barrier;
  if ((warps_[thread.warp].live & ~self.arrive(thread, how)) == 0) {
    try_release(thread.barrier, thread.warp);
  }
  suspend(thread);
}

void block::try_release(uint32_t id, uint32_t warp_index) {
  if (const auto passed = barriers_[id].try_release(warps_, live_warps_, warp_index);
      passed && checks_) {
    watch_->pass(id, *passed, warps_);
  }
}

} // namespace ptxrt::cpu
