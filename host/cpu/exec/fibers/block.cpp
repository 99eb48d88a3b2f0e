#include "cpu/exec/fibers/block.hpp"

#include "cpu/abi/translation.hpp"
#include "cpu/exec/device_clock.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/resident_blocks.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu {
namespace {

constexpr uint32_t first_bits(uint64_t count) { return count >= 32 ? ~0U : (1U << count) - 1; }

std::string describe_wait(const warp &lanes, const fiber &thread) {
  if ((lanes.at_collective >> thread.lane & 1) != 0) {
    return fmt::format("at a warp collective of mask {:#010x}, which lanes {:#010x} never reach",
                       thread.mask, lanes.missing_from(thread));
  }
  if ((lanes.blocked() >> thread.lane & 1) == 0) {
    return in_a_loop;
  }
  return thread.barrier == cluster_barrier::id ? "at the cluster's barrier"
                                               : fmt::format("at barrier {}", thread.barrier);
}

} // namespace

block::block(worker &host)
    : worker_(host), state_(host.launch.common_state()), shared_(state_.shared_size),
      warps_((state_.block_dim.volume() + 31) / 32) {
  state_.shared = shared_.data();
  for (uint64_t thread = 0; thread < state_.block_dim.volume(); ++thread) {
    thread_indices_.push_back(unflatten(thread, state_.block_dim));
  }
  if (host.observer) {
    observers_ = host.observer->observe_block(*this);
  }
}

void block::start(uint64_t index) {
  start_block(state_, index);
  if (worker_.interleaves_warps) {
    // Code that spreads its contention by `%smid` and `%warpid` needs those to differ.
    state_.first_warp_slot = index / limits::multiprocessors %
                             residency::blocks_per_multiprocessor(state_.block_dim) * warps_.size();
  }
  if (std::exchange(has_parked_, false)) {
    std::ranges::fill(warps_, warp{});
  }
  for (size_t each = 0; each < warps_.size(); ++each) {
    warps_[each].live = warps_[each].ready = first_bits(thread_indices_.size() - each * 32);
    warps_[each].started = 0;
    warps_[each].spins.reset();
  }
  live_warps_ = first_bits(warps_.size());
  for_each_lane(std::exchange(barriers_in_use_, 0), [&](uint32_t id) { barriers_[id] = {}; });
  cluster_.reset();
  random_ = static_cast<uint32_t>(index);
  notify<&block_observer::start_block>(index);
}

block::progress block::run_round() {
  if (!worker_.rng) {
    for_each_lane(live_warps_, [&](uint32_t index) { run_warp(index); });
  } else if (worker_.rng->one_in(2)) {
    for (uint32_t left = worker_.rng->some_of(live_warps_); left != 0;) {
      const uint32_t index = worker_.rng->one_of(left);
      left &= ~(1U << index);
      run_warp(index);
    }
  }
  notify<&block_observer::end_round>();
  if (worker_.stall.is_needed()) {
    worker_.stall.has_progress |= live_warps_ == 0;
    for (warp &each : warps_) {
      worker_.stall.has_progress |= each.take_progress(each.ready | each.running());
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
    if (!has_parked_) {
      report_deadlock();
    }
    return progress::ended;
  }
  return running != 0 ? progress::running : progress::asleep;
}

void block::run_warp(uint32_t index) {
  warp &self = warps_[index];
  self.ready |= std::exchange(self.yielded, 0);
  const uint64_t now = self.asleep == 0 ? 0 : device_clock::now();
  self.ready |=
      lanes_where(self.asleep, [&](uint32_t lane) { return self.lanes[lane]->wake_time <= now; });
  self.asleep &= ~self.ready;

  schedule_rng *rng = worker_.rng ? &*worker_.rng : nullptr;
  while (!has_failed_ && (self.ready != 0 || self.release_converged(rng) ||
                          self.release(self.running(), worker_.stall))) {
    take_ready(index).resume(&worker_.scheduler);
  }
}

fiber &block::take_ready(uint32_t index) {
  warp &self = warps_[index];
  const uint32_t lane = next_lane(self);
  self.ready &= ~(1U << lane);
  if (self.lanes[lane] == nullptr) {
    fiber &fresh = worker_.fibers.take();
    fresh.reset(run_lanes);
    start_thread(fresh, index, lane);
  }
  if (worker_.reports_switches) {
    worker_.observer->resume_thread(*self.lanes[lane]);
  }
  return *self.lanes[lane];
}

[[gnu::always_inline]] inline bool block::try_switch(fiber &thread) {
  warp &self = warps_[thread.warp];
  const uint32_t lane = std::countr_zero(self.ready | 1U << 31);
  fiber *const next = self.lanes[lane];
  if (self.ready == 0 || next == nullptr || next == &thread || worker_.rng ||
      worker_.reports_switches) [[unlikely]] {
    return false;
  }
  self.ready &= self.ready - 1;
  // A block's stacks do not fit the nearest cache, so prefetch those of the lanes that follow.
  if (const fiber *after = self.lanes[(lane + 1) % 32]) {
    for (const size_t offset : {0, 64, 128}) {
      __builtin_prefetch(static_cast<const char *>(after->suspended) + offset);
    }
    __builtin_prefetch(after);
  }
  if (const fiber *later = self.lanes[(lane + 2) % 32]) {
    __builtin_prefetch(static_cast<const void *>(&later->suspended));
  }
  next->resume_started(&thread.suspended);
  return true;
}

[[gnu::always_inline]] inline void block::suspend(fiber &thread) {
  if (!try_switch(thread)) [[unlikely]] {
    suspend_slowly(thread);
  }
}

[[gnu::noinline]] void block::suspend_slowly(fiber &thread) {
  // Making a fiber can throw, which only the scheduler's stack allows.
  if (const warp &self = warps_[thread.warp];
      self.ready == 0 || ((self.ready & ~self.started) != 0 && !worker_.fibers.has_idle())) {
    switch_stacks(&thread.suspended, worker_.scheduler);
  } else if (fiber &next = take_ready(thread.warp); &next != &thread) {
    next.resume(&thread.suspended);
  }
}

void block::leave(fiber &thread) {
  switch_stacks(&thread.suspended, worker_.scheduler);
  __builtin_unreachable();
}

uint32_t block::next_lane(const warp &lanes) {
  return worker_.rng ? worker_.rng->one_of(lanes.ready) : std::countr_zero(lanes.ready);
}

void block::run_lanes(fiber &thread) {
  block &self = *thread.owner;
  warp &lanes = self.warps_[thread.warp];
  const device_function entry = self.launch().compiled().entry;
  for (;;) {
    entry(&thread, nullptr);
    const uint32_t next = lanes.ready == 0 ? thread.lane : self.next_lane(lanes);
    if (lanes.lanes[next] != nullptr) {
      self.exit(thread);
    }
    lanes.ready &= ~(1U << next);
    self.retire(thread);
    self.start_thread(thread, thread.warp, next);
  }
}

void block::start_thread(fiber &thread, uint32_t warp_index, uint32_t lane) {
  warps_[warp_index].lanes[lane] = &thread;
  warps_[warp_index].started |= 1U << lane;
  thread.owner = this;
  thread.block = &state_;
  thread.thread_idx = thread_indices_[warp_index * 32 + lane];
  thread.lane = lane;
  thread.warp = warp_index;
  thread.local_top = 0;
  thread.call_depth = 0;
  thread.pause_line = 0;
  thread.pending_copies.clear();
  refuel(thread);
  notify<&block_observer::start_thread>(thread);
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
  notify<&block_observer::exit_thread>(thread);
  for_each_lane(self.at_collective, [&](uint32_t lane) { try_complete(*self.lanes[lane]); });
  for_each_lane(barriers_in_use_, [&](uint32_t id) { try_release(id, thread.warp); });
  try_release_cluster();
}

void block::exit(fiber &thread) {
  retire(thread);
  worker_.fibers.give_back(thread);
  try_switch(thread);
  leave(thread);
}

void block::fail(fiber &thread, uint32_t line, failure &&reason) {
  {
    const failure owned = std::move(reason);
    notify<&block_observer::fail_thread>(thread, line, owned);
    launch().fail(locate_failure(owned, launch().code(), state_.block_idx, thread.thread_idx,
                                 thread.call_stack(line)));
  }
  abort(thread);
}

void block::abort(fiber &thread) {
  has_failed_ = true;
  leave(thread);
}

void block::park(fiber &thread) {
  has_parked_ = true;
  leave(thread);
}

void block::add_threads_to(thread_groups &groups, uint32_t fiber::*loop_line) const {
  for_each_thread([&](const warp &lanes, const fiber &thread) {
    const bool loops = (lanes.blocked() >> thread.lane & 1) == 0 && thread.*loop_line != 0;
    groups.add(launch().code(), state_.block_idx, thread.thread_idx,
               thread.call_stack(loops ? thread.*loop_line : thread.line),
               describe_wait(lanes, thread));
  });
}

void block::report_deadlock() const {
  const failure reason = {cu::result::unknown, "deadlock; every thread of the block waits at a "
                                               "barrier or a warp collective that cannot complete"};
  notify<&block_observer::deadlock>(reason);
  const warp &first = warps_[std::countr_zero(live_warps_)];
  const fiber &thread = *first.lanes[std::countr_zero(first.live)];
  launch().fail(locate_failure(reason, launch().code(), state_.block_idx, thread.thread_idx,
                               thread.call_stack(thread.line)));
}

std::byte *block::begin_access(fiber &thread, uint64_t address, access what) {
  std::byte *host = find_memory(thread, address, what);
  if (host == nullptr || is_wrong_space(address, what)) [[unlikely]] {
    for (const std::shared_ptr<block_observer> &each : observers_) {
      if (std::byte *const substitute = each->invalid_access(thread, address, what)) {
        return substitute;
      }
    }
    services::bad_access(&thread, address, std::bit_cast<uint64_t>(what));
  }
  worker_.has_read_host_memory |= what.mode.kind != access_kind::store &&
                                  space_of(address) == ptx::space::global &&
                                  launch().memory.is_host_accessible(address);
  for (const std::shared_ptr<block_observer> &each : observers_) {
    host = each->begin_access(thread, address, what, host);
  }
  return host;
}

void block::wait(fiber &thread, uint32_t warp::*state) {
  warps_[thread.warp].*state |= 1U << thread.lane;
  suspend(thread);
}

void block::yield(fiber &thread) {
  if (worker_.reports_switches) {
    worker_.observer->yield_thread(thread);
  }
  refuel(thread);
  wait(thread, &warp::yielded);
}

void block::converge(fiber &thread, uint32_t point) {
  if (worker_.reports_switches) {
    worker_.observer->yield_thread(thread);
  }
  thread.fuel = fuel_after_convergence;
  warps_[thread.warp].wait(thread.lane, convergence_position(thread.call_depth, point));
  suspend(thread);
}

void block::maybe_preempt(fiber &thread) {
  if (worker_.rng && worker_.rng->should_preempt()) {
    thread.wake_time = device_clock::now() + (worker_.rng->sleep_rounds() - 1) * simulated_round;
    wait(thread, &warp::asleep);
  }
}

void block::wait_for_memory(fiber &thread) {
  if (worker_.interleaves_warps) {
    wait(thread, &warp::yielded);
  }
}

void block::try_complete(const fiber &waiter) {
  if (warps_[waiter.warp].try_complete(waiter)) {
    notify<&block_observer::complete_collective>(waiter);
  }
}

void block::join_collective(fiber &thread) {
  warps_[thread.warp].at_collective |= 1U << thread.lane;
  try_complete(thread);
  suspend(thread);
}

void block::join_whole_warp(fiber &thread, void (*work)(fiber &last)) {
  warp &self = warps_[thread.warp];
  thread.mask = UINT32_MAX;
  self.at_collective |= 1U << thread.lane;
  if (self.at_collective == UINT32_MAX && self.try_complete(thread)) {
    notify<&block_observer::complete_collective>(thread);
    work(thread);
    // What `work` did also comes before whatever any lane does next.
    notify<&block_observer::complete_collective>(thread);
    for (fiber *each : self.lanes) {
      each->result = 1;
    }
  } else if (self.live != UINT32_MAX) {
    try_complete(thread);
  }
  suspend(thread);
  if (thread.result == 0) {
    fail(thread, thread.line,
         {cu::result::illegal_instruction,
          fmt::format("a matrix instruction needs all 32 lanes of a warp, and lanes {:#010x} have "
                      "exited or are outside the block",
                      ~self.live)});
  }
}

uint64_t block::join_barrier(fiber &thread, barrier_arrival arrival) {
  barrier &self = barriers_[thread.barrier];
  if (!arrival.waits || !self.repeats_last_arrival(thread.warp, arrival)) [[unlikely]] {
    report_arrival(thread, arrival);
  }
  if ((warps_[thread.warp].live & ~self.arrive(thread, arrival)) == 0) [[unlikely]] {
    try_release(thread.barrier, thread.warp);
  }
  suspend(thread);
  return thread.result;
}

[[gnu::noinline]] void block::report_arrival(fiber &thread, barrier_arrival arrival) {
  notify<&block_observer::arrive_at_barrier>(thread, barriers_[thread.barrier], arrival);
  barriers_in_use_ |= 1U << thread.barrier;
}

[[gnu::noinline]] void block::try_release(uint32_t id, uint32_t warp_index) {
  if (const auto done = barriers_[id].try_release(warps_, live_warps_, warp_index)) {
    notify<&block_observer::complete_barrier>(id, *done);
  }
}

bool block::arrive_at_cluster(fiber &thread, memory_order order) {
  if (!(cluster_ ? *cluster_ : cluster_.emplace()).arrive(thread)) {
    return false;
  }
  notify<&block_observer::arrive_at_cluster>(thread, order);
  try_release_cluster();
  return true;
}

void block::wait_for_cluster(fiber &thread) {
  if ((cluster_ ? *cluster_ : cluster_.emplace()).must_wait(thread)) {
    thread.barrier = cluster_barrier::id;
    suspend(thread);
  }
  notify<&block_observer::pass_cluster_barrier>(thread);
}

void block::try_release_cluster() {
  if (cluster_ && cluster_->try_release(warps_)) {
    notify<&block_observer::complete_cluster_phase>();
  }
}

} // namespace ptxrt::cpu
