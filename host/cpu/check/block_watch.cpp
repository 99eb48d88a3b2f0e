#include "cpu/check/block_watch.hpp"

#include "cpu/check/report.hpp"
#include "cpu/exec/block.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/modes.hpp"
#include "cpu/exec/translation.hpp"

#include <cstring>
#include <fmt/core.h>
#include <thread>

namespace ptxrt::cpu::check {
namespace {

/// Enough for each warp of a block to have read a word.
constexpr uint32_t shared_depth = 34;
constexpr uint64_t shared_start = shared_window + space_origin;

/// Held for a few instructions, by the host threads that run a context's blocks.
class cell_lock {
public:
  explicit cell_lock(history::cell &word) : flag_(word.is_locked) {
    while (flag_.exchange(true, std::memory_order_acquire)) {
      std::this_thread::yield();
    }
  }
  ~cell_lock() { flag_.store(false, std::memory_order_release); }

private:
  std::atomic_ref<bool> flag_;
};

struct no_lock {
  explicit no_lock(history::cell &) {}
};

std::string name_of(const record &made) {
  constexpr std::array strong = {"", "block-scope ", "device-scope "};
  return strong[static_cast<size_t>(made.is.reach)] +
         name_of(access{made.line, made.is.size, {ptx::space::generic, made.is.kind}});
}

} // namespace

block_watch::block_watch(launch_watch &owner, size_t warps)
    : owner(owner), order(modes::get().check ? warps : 0), checks_(modes::get().check),
      reserved_(owner.work.code().shared.reserved),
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

void block_watch::arrive(fiber &thread, const barrier::arrival &how,
                         const barrier::arrival *clash) {
  if (clash != nullptr) {
    thread.owner->fail(
        thread, cu::result::unknown, how.line,
        fmt::format("threads reach barrier {} through different instructions, and an aligned "
                    "barrier such as __syncthreads must be the same one for all",
                    thread.barrier),
        describe_stack(owner.work.code(), "others wait", {&clash->line, 1}));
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
  const ptx::space where = space_of(address);
  const bool has_name = where == ptx::space::global ||
                        (where == ptx::space::shared && what.mode.where != ptx::space::global);
  if (!checks_ || !has_name || address % what.size != 0) {
    services::bad_access(&thread, address, std::bit_cast<uint64_t>(what));
  }
  thread.owner->fail(
      thread, cu::result::illegal_address, what.line,
      fmt::format("{} at {:#x}, {}", cpu::name_of(what), address, describe(thread, address)));
}

void block_watch::fail_race(fiber &thread, uint64_t address, const record &earlier) {
  thread.owner->fail(thread, cu::result::unknown, what_.line,
                     fmt::format("data race in {} memory: nothing orders this {} after a {}, {}",
                                 target_ == nullptr ? "shared" : "global",
                                 name_of(record_of(thread, what_)), name_of(earlier),
                                 describe(thread, address)),
                     owner.context.describe(earlier));
}

record block_watch::record_of(const fiber &thread, access what) const {
  const strength reach = !what.mode.is_strong()                   ? strength::weak
                         : what.mode.scope == memory_scope::block ? strength::block
                                                                  : strength::device;
  return {order.block(),
          1U << thread.lane,
          thread.order->time,
          what.line,
          {static_cast<uint8_t>(thread.warp), 0, static_cast<uint8_t>(what.size), what.mode.kind,
           reach}};
}

inline void block_watch::check_allowed(fiber &thread, uint64_t address, access what,
                                       const history &cells, uint64_t offset) {
  // LLVM widens a load of three words to four, where their alignment allows.
  const uint64_t size = what.size == 16 && what.mode.kind == access_kind::load ? 12 : what.size;
  const uint64_t last = offset + size - 1;
  if ((cells.at(last / 4).allowed >> last % 4 & 1) == 0 &&
      (target_ == nullptr ||
       (!owner.context.heap.admit(*target_, address, size) && !thread.is_copying))) {
    fail_access(thread, address, what);
  }
}

template <bool IsShared>
inline void block_watch::note_access(fiber &thread, uint64_t address, access what) {
  const history &cells = IsShared ? shared_ : target_->accesses;
  const auto unordered = [&](const record &earlier) {
    const uint32_t lanes = order.unordered_lanes(earlier, *thread.order);
    return IsShared || lanes == 0 || owner.owns(earlier.block) ||
                   owner.context.is_running(earlier.block)
               ? lanes
               : 0;
  };
  record next = record_of(thread, what);
  const uint64_t offset = address - (IsShared ? shared_start : target_->origin);
  next.is.bytes = what.size >= 4 ? 0xF : ((1U << what.size) - 1) << offset % 4;
  for (uint64_t index = offset / 4; index * 4 < offset + what.size; ++index) {
    history::cell &word = cells.at(index);
    std::optional<record> earlier;
    {
      const std::conditional_t<IsShared, no_lock, cell_lock> lock(word);
      history::enter_era(word, IsShared ? shared_era_ : owner.era);
      earlier = cells.add(index, next, unordered);
      if (next.writes() && !what.mode.is_strong()) {
        word.has_signal = false;
      }
    }
    if (earlier) {
      fail_race(thread, address, *earlier);
    }
  }
}

std::byte *block_watch::begin_global(fiber &thread, uint64_t address, access what,
                                     std::byte *host) {
  settle();
  target_ = &owner.work.memory().shadow_of(address);
  const bool is_load = what.mode.kind == access_kind::load;
  has_polled_host |= target_->is_on_host && what.mode.kind != access_kind::store;
  if (!checks_) {
    return host;
  }
  if (address >= target_->arena.load(std::memory_order_relaxed)) {
    check_allowed(thread, address, what, target_->accesses, address - target_->origin);
  }
  if (what.mode.is_strong()) {
    stripe_lock_ = std::unique_lock(owner.context.signals.stripe_of(address).mutex);
  } else if (!is_load || !thread.is_copying) {
    note_access<false>(thread, address, what);
  }
  if (!target_->is_on_host) {
    thread.written = target_->written.data() + (address - target_->origin);
    return host;
  }
  all_written_.fill(std::byte{0xFF});
  thread.written = all_written_.data();
  if (is_load || what.mode.is_strong()) {
    owner.context.to_host.deliver(host, what.size);
    return host;
  }
  late_ = {host, record_of(thread, what)};
  return late_.bytes.data();
}

std::byte *block_watch::begin_access(fiber &thread, uint64_t address, access what) {
  const ptx::space where = space_of(address);
  std::byte *host = find_memory(thread, address, what);
  if (host == nullptr || (what.mode.where == ptx::space::global && where != ptx::space::global)) {
    fail_access(thread, address, what);
  }
  what_ = what;
  target_ = nullptr;
  const uint32_t offset = static_cast<uint32_t>(address) - space_origin;
  if (where == ptx::space::global) {
    host = begin_global(thread, address, what, host);
  } else if (where == ptx::space::shared && checks_) {
    check_allowed(thread, address, what, shared_, offset);
    thread.written = shared_written_.data() + offset;
    // Cooperative groups order their own scratch space with shuffles, which PTX does not promise.
    if (!what.mode.is_strong() && offset - reserved_.offset >= reserved_.size) {
      note_access<true>(thread, address, what);
    }
  } else if (where == ptx::space::local) {
    thread.written = thread.local_written + offset;
  } else {
    all_written_.fill(std::byte{0xFF});
    thread.written = all_written_.data();
  }

  if (what.mode.is_strong()) {
    address_ = address;
    host_ = host;
    std::memcpy(old_value_.data(), host, what.size);
  } else if (what.mode.kind == access_kind::store) {
    has_changed |= where != ptx::space::local;
  }
  if (checks_ && what.mode.kind != access_kind::store &&
      (thread.written[0] & thread.written[what.size - 1]) != std::byte{0xFF}) {
    thread.origin = {.address = address, .line = what.line};
  }
  if (owner.counts) {
    owner.counts->count(address, what, target_ != nullptr && target_->is_on_host);
  }
  return host;
}

void block_watch::end_access(fiber &thread, bool has_stored) {
  const ptx::space where = space_of(address_);
  if (checks_ && (where == ptx::space::global || where == ptx::space::shared)) {
    has_changed |= std::memcmp(old_value_.data(), host_, what_.size) != 0;
    access done = what_;
    done.mode.kind = has_stored ? done.mode.kind : access_kind::load;
    follow_signals(thread, done);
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
  const signal_access here(address_, mode, is_shared || owner.has_block_scope ? &signals_ : nullptr,
                           is_shared ? nullptr : &device.stripe_of(address_).signals, has_signal);
  thread_order &self = *thread.order;
  if (mode.kind == access_kind::load || mode.kind == access_kind::atomic) {
    here.read(self);
    if (meets_host) {
      self.observe(0, {device.known_to_host()}, mode.order, memory_scope::system);
    }
  }
  is_shared ? note_access<true>(thread, address_, what)
            : note_access<false>(thread, address_, what);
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
