#include "cpu/check/block_checker.hpp"

#include "cpu/abi/modes.hpp"
#include "cpu/abi/translation.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <cstring>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

/// Enough for each warp of a block to have read a word.
constexpr uint32_t shared_depth = 34;

constexpr const char *lockstep_hint =
    "  the lanes of a warp need not run in lockstep; to order two "
    "of them, put __syncwarp() between the accesses\n";

std::string kind_of(const record &made) {
  constexpr std::array strong = {"", "block-scope ", "device-scope "};
  return strong[static_cast<size_t>(made.is.reach)] +
         name_of(access{
             made.line, static_cast<uint16_t>(made.is.size), {ptx::space::generic, made.is.kind}});
}

} // namespace

block_watch::block_watch(launch_watch &owner, size_t warps)
    : owner(owner), order(modes::get().check ? warps : 0), lockstep(modes::get().check ? warps : 0),
      checks_(modes::get().check), reserved_(owner.work.code().shared.reserved),
      shadows_(owner.work.memory().shadows()),
      shared_(checks_ ? owner.work.common_state().shared_size : 0, shared_depth),
      shared_written_(checks_ ? owner.work.common_state().shared_size : 0) {
  const shared_layout &layout = owner.work.code().shared;
  if (checks_) {
    for (const shared_layout::variable &each : layout.statics) {
      shared_.allow(each.offset, each.size, true);
    }
    shared_.allow(layout.dynamic_offset, owner.work.common_state().dynamic_shared_size, true);
  }
}

void block_watch::start(uint64_t index) {
  order.start(owner.first_block + index);
  std::ranges::fill(shared_written_, std::byte{0});
  ++shared_era_;
  lockstep.forget_accesses();
  signals_.clear();
  arrived_ = {};
  has_changed = true;
}

void block_watch::end_round() {
  settle();
  if (order.is_exhausted()) {
    owner.report(cu::result::unknown, "a block has synchronised 2^31 times, which is the limit",
                 "");
  }
}

void block_watch::arrive(fiber &thread, barrier::arrival how, const barrier::arrival *clash) {
  if (clash != nullptr) {
    thread.owner->fail(thread, how.line, [&] {
      const std::string what =
          clash->threads != how.threads
              ? fmt::format("threads reach barrier {} with counts of {} and {}", thread.barrier,
                            +clash->threads, +how.threads)
              : fmt::format(
                    "threads reach barrier {} through different instructions, and an aligned "
                    "barrier such as __syncthreads must be the same one for all",
                    thread.barrier);
      return thread_failure{{cu::result::unknown, what},
                            describe_stack(owner.work.code(), "others wait", {&clash->line, 1})};
    });
  }
  if (!how.waits) {
    arrived_[thread.barrier] |= order.release(*thread.order);
  }
}

void block_watch::pass(uint32_t id, const barrier::passage &passed, std::span<const warp> warps) {
  clock known = std::exchange(arrived_[id], {});
  if (passed.is_for_all && known.is_empty()) {
    order.sync_block();
    ++shared_era_;
    lockstep.forget_accesses();
    return;
  }
  for (uint32_t index = 0; index < warps.size(); ++index) {
    if (passed.is_for_all || (passed.warps >> index & 1) != 0) {
      known |= order.release(index, passed.waited[index] | ~warps[index].live);
    }
  }
  for (uint32_t index = 0; index < warps.size(); ++index) {
    for_each_lane(passed.waited[index],
                  [&](uint32_t lane) { order.thread(index, lane).others = known; });
  }
}

void block_watch::settle() {
  if (late_.host != nullptr) {
    owner.context.to_host.add(late_);
    late_.host = nullptr;
  }
  stripe_lock_ = {};
}

std::string block_watch::describe(const fiber &thread, uint64_t address) const {
  if (space_of(address) == ptx::space::shared) {
    return describe_shared(owner.work, address - shared_start);
  }
  const std::string in_heap = owner.context.heap.describe(address);
  return in_heap.empty()
             ? describe_address(owner.work.memory(), thread, address, ptx::space::generic)
             : in_heap;
}

void block_watch::fail_access(fiber &thread, uint64_t address, access what) const {
  const bool is_wrong_space =
      is_local_atomic(address, what) ||
      (what.mode.where == ptx::space::global && space_of(address) != ptx::space::global);
  if (!checks_ || is_wrong_space || address % what.size != 0) {
    services::bad_access(&thread, address, std::bit_cast<uint64_t>(what));
  }
  thread.owner->fail(thread, what.line, [&] {
    const std::string place = describe(thread, address);
    return failure{cu::result::illegal_address,
                   fmt::format("{}: {} at {:#x}, {}",
                               place.ends_with("freed") ? "use after free" : "out of bounds",
                               cpu::name_of(what), address, place)};
  });
}

void block_watch::fail_race(fiber &thread, uint64_t address, const record &next,
                            const record &earlier) {
  const char *hint = "";
  if (order.lacks_only_acquire(earlier)) {
    hint = "  this block has read a flag that was set after that access, but has not acquired "
           "it; put a fence of enough scope, such as __threadfence(), after that read\n";
  } else if (earlier.block == next.block && earlier.is.warp == next.is.warp) {
    hint = lockstep_hint;
  }
  owner.report_race(fmt::format("data race in {} memory: nothing orders this {} after a {}, {}",
                                space_of(address) == ptx::space::shared ? "shared" : "global",
                                kind_of(next), kind_of(earlier), describe(thread, address)),
                    thread.owner->describe(thread, next.line) + owner.context.describe(earlier) +
                        hint);
  thread.owner->strand(thread);
}

void block_watch::fail_lockstep(fiber &thread, const record &next, const record &earlier) {
  const auto name = [](const record &made) { return made.writes() ? "store" : "load"; };
  owner.report_race(
      fmt::format("reliance on lockstep in {} memory: nothing orders this volatile {} after a "
                  "volatile {} by another lane of the warp, {}",
                  space_of(address_) == ptx::space::shared ? "shared" : "global", name(next),
                  name(earlier), describe(thread, address_)),
      thread.owner->describe(thread, next.line) + owner.context.describe(earlier) + lockstep_hint);
  thread.owner->strand(thread);
}

void block_watch::end_access(fiber &thread, bool has_stored, instrumentation::load_use use) {
  const ptx::space where = space_of(address_);
  if (checks_ && (where == ptx::space::global || where == ptx::space::shared)) {
    has_polled = true;
    has_changed = has_changed || std::memcmp(old_value_.data(), host_, what_.size) != 0;
    access done = what_;
    done.mode.kind = has_stored ? done.mode.kind : access_kind::load;
    follow_signals(thread, done);
    check_lockstep(thread, use);
    stripe_lock_ = {};
  }
}

void block_watch::follow_signals(fiber &thread, access what) {
  const access_mode mode = what.mode;
  const bool is_shared = target_ == nullptr;
  const bool meets_host = !is_shared && target_->is_on_host && mode.scope == memory_scope::system;
  device_signals &device = owner.context.signals;
  history::cell &word = is_shared ? shared_.at((address_ - shared_start) / 4)
                                  : target_->accesses.at((address_ - target_->origin) / 4);
  bool has_signal = word.has_signal && word.era == (is_shared ? shared_era_ : owner.era);
  if (order.is_plain() && !has_signal && !releases(mode.order) && !meets_host) {
    note_strong(thread, what);
    return;
  }
  order.leave_plain();
  const signal_access here(address_, mode, is_shared || owner.has_block_scope ? &signals_ : nullptr,
                           is_shared ? nullptr : &device.stripe_of(address_).signals, has_signal);
  thread_order &self = *thread.order;
  if (mode.kind == access_kind::load || mode.kind == access_kind::atomic) {
    here.read(self);
    if (meets_host) {
      self.observe(0, {device.known_to_host()}, mode.order, memory_scope::system);
    }
  }
  note_strong(thread, what);
  if (mode.kind == access_kind::load) {
    return;
  }
  scoped_clocks released;
  if (releases(mode.order)) {
    release(thread, released, mode.scope);
  } else {
    std::ranges::copy(self.fenced.within(mode.scope), released.begin());
  }
  here.write(released, (uint64_t{order.block()} << 10 | thread.warp * 32 | thread.lane) + 1);
  word.has_signal = has_signal;
  if (meets_host) {
    device.tell_host(released.at(memory_scope::system));
  }
}

void block_watch::release(const fiber &thread, scoped_clocks &into, memory_scope scope) {
  std::ranges::fill(into.within(scope), order.release(*thread.order));
  if (scope == memory_scope::system) {
    owner.context.to_host.deliver_if(
        [&](const record &store) { return order.unordered_lanes(store, *thread.order) == 0; });
  }
}

void block_watch::fence(const fiber &thread, memory_order which, memory_scope scope) {
  if (owner.counts) {
    owner.counts->count_fence(scope);
  }
  settle();
  if (checks_ && acquires(which)) {
    thread.order->acquire(scope);
  }
  if (checks_ && releases(which)) {
    release(thread, thread.order->fenced, scope);
  }
}

} // namespace ptxrt::cpu::check
