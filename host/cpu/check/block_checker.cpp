#include "cpu/check/block_checker.hpp"

#include "cpu/abi/translation.hpp"

#include <cstring>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

/// Records for each word: enough for every warp of a block to have read it.
constexpr uint32_t shared_depth = 34;

} // namespace

block_checker::block_checker(launch_checker &owner, const block &observed,
                             round_activity &worker_activity)
    : owner_(owner), block_(observed), worker_activity_(worker_activity),
      clocks_(observed.warps().size()), lockstep_(clocks_, observed.warps().size()),
      reserved_(owner.launch.code().shared.reserved), shadows_(owner.context.shadows()),
      shared_(owner.launch.common_state().shared_size, shared_depth),
      shared_shadow_(owner.launch.common_state().shared_size) {
  const shared_layout &layout = owner.launch.code().shared;
  for (const shared_layout::variable &each : layout.statics) {
    shared_.set_addressable(each.offset, each.size, true);
  }
  shared_.set_addressable(layout.dynamic_offset, owner.launch.common_state().dynamic_shared_size,
                          true);
}

void block_checker::start_block(uint64_t index) {
  clocks_.start(owner_.first_block + index);
  std::ranges::fill(shared_shadow_, std::byte{0});
  ++shared_epoch_;
  lockstep_.forget_accesses();
  sync_objects_.clear();
  arrived_ = {};
  cluster_arrived_ = {};
  std::ranges::for_each(barriers_, &barrier_check::reset);
  activity_.has_changed = true;
}

void block_checker::end_round() {
  finish_access();
  worker_activity_.has_changed |= std::exchange(activity_.has_changed, false);
  worker_activity_.has_polled |= std::exchange(activity_.has_polled, false);
  if (clocks_.is_exhausted()) {
    owner_.report_fatal(finding_kind::fault, {}, cu::result::unknown,
                        "a block has synchronised 2^31 times, which is the limit", "");
  }
}

void block_checker::start_thread(fiber &thread) {
  new (thread.observer_data.data()) thread_data{this, &clocks_.thread(thread.warp, thread.lane)};
  thread.line = owner_.launch.code().source->line;
}

void block_checker::complete_collective(const fiber &waiter) {
  using enum services::collective;
  if (waiter.operation >= matrix) {
    share_origin(waiter);
  } else if (waiter.operation != sync) {
    propagate_collective_shadow(waiter);
  }
  if (waiter.operation == sync || waiter.operation == matrix_access) {
    clocks_.sync_warp(waiter.warp, waiter.mask);
  } else {
    lockstep_.record_wait(waiter.warp, waiter.mask & block_.warps()[waiter.warp].live);
  }
}

void block_checker::arrive_at_barrier(fiber &thread, const barrier &state,
                                      barrier_arrival arrival) {
  if (const barrier_arrival *earlier =
          barriers_[thread.barrier].arrive(state, thread.warp, arrival)) {
    report_barrier(thread, arrival, *earlier);
  }
  if (!arrival.waits) {
    arrived_[thread.barrier] |= clocks_.release(*data_of(thread).clocks);
  }
}

void block_checker::complete_barrier(uint32_t id, const barrier_completion &done) {
  barriers_[id].reset();
  vector_clock released = std::exchange(arrived_[id], {});
  if (done.is_whole_block && released.is_empty()) {
    clocks_.sync_block();
    ++shared_epoch_;
    lockstep_.forget_accesses();
    return;
  }
  const std::span<const warp> warps = block_.warps();
  for (uint32_t index = 0; index < warps.size(); ++index) {
    if (done.is_whole_block || (done.warps >> index & 1) != 0) {
      released |= clocks_.release(index, done.waited[index] | ~warps[index].live);
    }
  }
  for (uint32_t index = 0; index < warps.size(); ++index) {
    for_each_lane(done.waited[index],
                  [&](uint32_t lane) { clocks_.thread(index, lane).acquired = released; });
  }
}

void block_checker::arrive_at_cluster(const fiber &thread, memory_order order) {
  thread_clocks &self = *data_of(thread).clocks;
  cluster_arrived_ |= releases(order) ? clocks_.release(self) : self.fenced.at(memory_scope::block);
  activity_.has_changed = true;
}

void block_checker::complete_cluster_phase() {
  cluster_completed_ = std::exchange(cluster_arrived_, {});
  // As at any barrier, threads that have exited count as having arrived.
  const std::span<const warp> warps = block_.warps();
  for (uint32_t index = 0; index < warps.size(); ++index) {
    cluster_completed_ |= clocks_.release(index, ~warps[index].live);
  }
}

void block_checker::pass_cluster_barrier(const fiber &thread) {
  data_of(thread).clocks->acquired |= cluster_completed_;
}

void block_checker::finish_access() {
  if (host_store_.host != nullptr) {
    owner_.context.host_stores.add(host_store_);
    host_store_.host = nullptr;
  }
  stripe_lock_ = {};
}

void block_checker::end_access(fiber &thread, bool has_stored, instrumentation::load_use use) {
  const ptx::space where = space_of(address_);
  if (where == ptx::space::global || where == ptx::space::shared) {
    activity_.has_polled = true;
    activity_.has_changed =
        activity_.has_changed || std::memcmp(old_value_.data(), host_, what_.size) != 0;
    access done = what_;
    done.mode.kind = has_stored ? done.mode.kind : access_kind::load;
    synchronise(thread, done);
    check_lockstep(thread, use);
    stripe_lock_ = {};
  }
}

void block_checker::synchronise(fiber &thread, access what) {
  const access_mode mode = what.mode;
  const bool is_shared = target_ == nullptr;
  const bool syncs_with_host =
      !is_shared && target_->is_on_host && mode.scope == memory_scope::system;
  device_sync_objects &device = owner_.context.sync_objects;
  access_history::cell &word = is_shared ? shared_.at((address_ - shared_start) / 4)
                                         : target_->accesses.at((address_ - target_->base) / 4);
  bool has_release = word.has_release && word.epoch == (is_shared ? shared_epoch_ : owner_.epoch);
  if (clocks_.is_barrier_only() && !has_release && !releases(mode.order) && !syncs_with_host) {
    record_strong_access(thread, what);
    return;
  }
  clocks_.leave_barrier_only();
  const sync_access here(address_, mode,
                         is_shared || owner_.has_block_scope ? &sync_objects_ : nullptr,
                         is_shared ? nullptr : &device.stripe_of(address_).objects, has_release);
  thread_clocks &self = *data_of(thread).clocks;
  if (mode.kind == access_kind::load || mode.kind == access_kind::atomic) {
    here.read(self);
    if (syncs_with_host) {
      self.observe(0, {device.host_clock()}, mode.order, memory_scope::system);
    }
  }
  record_strong_access(thread, what);
  if (mode.kind == access_kind::load) {
    return;
  }
  scoped_clocks released;
  if (releases(mode.order)) {
    release(thread, released, mode.scope);
  } else {
    std::ranges::copy(self.fenced.within(mode.scope), released.begin());
  }
  here.write(released, (uint64_t{clocks_.block()} << 10 | thread.warp * 32 | thread.lane) + 1);
  word.has_release = has_release;
  if (syncs_with_host) {
    device.release_to_host(released.at(memory_scope::system));
  }
}

void block_checker::release(const fiber &thread, scoped_clocks &into, memory_scope scope) {
  std::ranges::fill(into.within(scope), clocks_.release(*data_of(thread).clocks));
  if (scope == memory_scope::system) {
    owner_.context.host_stores.flush_if([&](const access_record &store) {
      return clocks_.unordered_lanes(store, *data_of(thread).clocks) == 0;
    });
  }
}

void block_checker::fence(fiber &thread, memory_order order, memory_scope scope) {
  finish_access();
  if (acquires(order)) {
    data_of(thread).clocks->acquire(scope);
  }
  if (releases(order)) {
    release(thread, data_of(thread).clocks->fenced, scope);
  }
}

void block_checker::annotate(fiber &thread, instrumentation::annotation what, uint64_t first,
                             uint64_t second, uint32_t line) {
  using enum instrumentation::annotation;
  if (what == copying) {
    data_of(thread).is_copying = first != 0;
    return;
  }
  if (first == 0) {
    return;
  }
  if (owner_.launch.memory.find(first, what == freed ? 1 : second) == nullptr) {
    report_fatal(thread, line,
                 {cu::result::illegal_address,
                  fmt::format("{:#x} is in no heap, but {}", first, describe(thread, first))});
    thread.owner->abort(thread);
  }
  allocation_shadow &shadow = *owner_.context.shadows()[region_index(first)];
  const heap_blocks::thread_id by = {thread.block->block_idx, thread.thread_idx};
  if (what == heap) {
    shadow.heap_start.store(first, std::memory_order_relaxed);
  } else if (what == allocated) {
    owner_.context.heap.allocate(shadow, first, second, by);
  } else if (what == reused) {
    for_each_word(first - shadow.base, second,
                  [&](size_t word, uint8_t) { shadow.accesses.at(word).epoch = 0; });
  } else if (!owner_.context.heap.release(shadow, first, by)) {
    report_fatal(
        thread, line,
        {cu::result::illegal_address, fmt::format("free of {:#x}, which is no live block, but {}",
                                                  first, describe(thread, first))});
    thread.owner->abort(thread);
  }
}

} // namespace ptxrt::cpu::check
