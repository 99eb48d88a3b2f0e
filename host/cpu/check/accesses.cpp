// The path that every access takes under `--check`, and so most of its cost.
#include "cpu/abi/instrumentation.hpp"
#include "cpu/abi/modes.hpp"
#include "cpu/abi/translation.hpp"
#include "cpu/check/block_checker.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <cstring>
#include <thread>

namespace ptxrt::cpu::check {
namespace {

/// Held for a few instructions, by the host threads that run a context's blocks.
class cell_lock {
public:
  explicit cell_lock(history::cell &word) : flag_(word.is_locked) {
    while (flag_.exchange(true, std::memory_order_acquire)) {
      std::this_thread::yield();
    }
  }
  /// No destructor does it, as a thread that fails never returns.
  void release() { flag_.store(false, std::memory_order_release); }

private:
  std::atomic_ref<bool> flag_;
};

struct no_lock {
  explicit no_lock(history::cell &) {}
  void release() {}
};

/// The bytes of each word that an access touches. It is aligned.
uint8_t bytes_in_word(uint64_t address, access what) {
  return what.size >= 4 ? 0xF : ((1U << what.size) - 1) << address % 4;
}

bool is_allowed(const history &cells, uint64_t offset, uint64_t size) {
  const uint64_t last = offset + size - 1;
  return (cells.at(last / 4).allowed >> last % 4 & 1) != 0;
}

/// LLVM widens a load of three words to four, where their alignment allows.
uint64_t needed_size(access what) {
  return what.size == 16 && what.mode.kind == access_kind::load ? 12 : what.size;
}

void note_origin(fiber &thread, uint64_t address, access what) {
  if (what.mode.kind != access_kind::store &&
      (thread.access_shadow[0] & thread.access_shadow[what.size - 1]) != std::byte{0xFF})
      [[unlikely]] {
    if (!thread.origin.is_passed_on || space_of(address) != ptx::space::local) {
      thread.origin = {.address = address, .line = what.line};
    }
  }
}

} // namespace

[[gnu::always_inline]] inline record block_watch::record_of(const fiber &thread, uint64_t address,
                                                            access what) const {
  const strength reach = !what.mode.is_strong()                   ? strength::weak
                         : what.mode.scope == memory_scope::block ? strength::block
                                                                  : strength::device;
  return {order.block(),
          1U << thread.lane,
          order.time_of(*thread.order),
          what.line,
          {thread.warp, bytes_in_word(address, what), what.size, what.mode.kind, reach}};
}

std::optional<record> block_watch::compare(const fiber &thread, const history &cells, size_t index,
                                           uint64_t address, access what) {
  if (what.mode.kind != access_kind::load && !what.mode.is_strong()) {
    cells.at(index).has_signal = false;
  }
  return cells.compare(index, record_of(thread, address, what), [&](const record &earlier) {
    const uint32_t lanes = order.unordered_lanes(earlier, *thread.order);
    return lanes == 0 || owner.owns(earlier.block) || owner.context.is_running(earlier.block)
               ? lanes
               : 0;
  });
}

template <bool IsShared>
[[gnu::always_inline]] inline void block_watch::note_access(fiber &thread, uint64_t address,
                                                            access what) {
  const history &cells = IsShared ? shared_ : target_->accesses;
  const uint64_t offset = address - (IsShared ? shared_start : target_->origin);
  uint64_t index = offset / 4;
  do {
    history::cell &word = cells.at(index);
    if (!IsShared) {
      // Neighbouring threads tend to come next, and the lock would wait for each line in turn.
      __builtin_prefetch(&word + 16);
    }
    if (!IsShared && what.mode.kind == access_kind::load && !what.mode.is_strong() &&
        std::atomic_ref(word.is_crowded).load(std::memory_order_relaxed) &&
        std::atomic_ref(word.era).load(std::memory_order_relaxed) == owner.era) {
      continue;
    }
    std::conditional_t<IsShared, no_lock, cell_lock> lock(word);
    if (history::may_conflict(word, IsShared ? shared_era_ : owner.era,
                              what.mode.kind != access_kind::load)) {
      if (const std::optional<record> earlier = compare(thread, cells, index, address, what)) {
        lock.release();
        fail_race(thread, address, record_of(thread, address, what), *earlier);
      }
    }
    cells.append(index, record_of(thread, address, what));
    lock.release();
  } while (++index * 4 < offset + what.size);
}

void block_watch::note_strong(fiber &thread, access what) {
  target_ == nullptr ? note_access<true>(thread, address_, what)
                     : note_access<false>(thread, address_, what);
}

void block_watch::check_lockstep(fiber &thread, instrumentation::load_use use) {
  for (uint32_t depth = thread.call_depth; use == instrumentation::load_use::returned;) {
    use = depth == 0 ? instrumentation::load_use::poll
                     : owner.work.code().owner->use_of_result(thread.call_lines[--depth]);
  }
  if (use == instrumentation::load_use::unused) {
    return;
  }
  if (!what_.mode.is_volatile) {
    if (what_.mode.kind == access_kind::load || what_.mode.kind == access_kind::atomic) {
      lockstep.note_wait(thread.warp, 1U << thread.lane);
    }
    return;
  }
  const record next = record_of(thread, address_, what_);
  lockstep_check::volatile_access made = {address_, next};
  std::memcpy(made.value.data(), host_, what_.size);
  if (const std::optional<record> earlier = next.writes()
                                                ? lockstep.store(made, order, *thread.order)
                                                : lockstep.load(made, use, order, *thread.order)) {
    fail_lockstep(thread, next, *earlier);
  }
}

[[gnu::always_inline]] inline std::byte *block_watch::begin_shared(fiber &thread, uint64_t address,
                                                                   access what) {
  const block_state &block = *thread.block;
  const uint64_t offset = address - shared_start;
  if (!fits({shared_start, block.shared_size, block.shared_size}, address, what) ||
      !is_allowed(shared_, offset, needed_size(what))) [[unlikely]] {
    fail_access(thread, address, what);
  }
  target_ = nullptr;
  thread.access_shadow = shared_written_.data() + offset;
  note_origin(thread, address, what);
  has_changed |= what.mode.kind == access_kind::store && !what.mode.is_strong();
  // Cooperative groups order their own scratch space with shuffles, which PTX does not promise.
  if (!what.mode.is_strong() && offset - reserved_.offset >= reserved_.size) {
    note_access<true>(thread, address, what);
  }
  return block.shared + offset;
}

[[gnu::always_inline]] inline std::byte *block_watch::begin_global(fiber &thread, uint64_t address,
                                                                   access what) {
  const region &memory = thread.block->regions[region_index(address)];
  if (!fits(memory, address, what)) [[unlikely]] {
    fail_access(thread, address, what);
  }
  if (late_.host != nullptr) {
    settle();
  }
  what_ = what;
  address_ = address;
  target_ = shadows_[region_index(address)];
  const uint64_t offset = address - target_->origin;
  if (address >= target_->arena.load(std::memory_order_relaxed) &&
      !is_allowed(target_->accesses, offset, needed_size(what)) &&
      !owner.context.heap.admit(*target_, address, needed_size(what)) && !thread.is_copying) {
    fail_access(thread, address, what);
  }
  const bool is_load = what.mode.kind == access_kind::load;
  if (what.mode.is_strong()) {
    stripe_lock_ = std::unique_lock(owner.context.signals.stripe_of(address).mutex);
  } else if (!is_load || !thread.is_copying) {
    has_changed |= !is_load;
    note_access<false>(thread, address, what);
  }
  std::byte *host = memory.host + (address - memory.start);
  if (target_->is_on_host) {
    return begin_on_host(thread, address, what, host);
  }
  thread.access_shadow = target_->written.data() + offset;
  note_origin(thread, address, what);
  return host;
}

std::byte *block_watch::begin_on_host(fiber &thread, uint64_t address, access what,
                                      std::byte *host) {
  all_written_.fill(std::byte{0xFF});
  thread.access_shadow = all_written_.data();
  if (what.mode.kind == access_kind::load || what.mode.is_strong()) {
    owner.context.to_host.deliver(host, what.size);
    return host;
  }
  late_ = {host, record_of(thread, address, what)};
  return late_.bytes.data();
}

std::byte *block_watch::begin_access(fiber &thread, uint64_t address, access what) {
  const ptx::space where = space_of(address);
  std::byte *host = find_memory(thread, address, what);
  if (host == nullptr || (what.mode.where == ptx::space::global && where != ptx::space::global)) {
    fail_access(thread, address, what);
  }
  const bool is_on_host =
      where == ptx::space::global && owner.work.memory().shadow_of(address).is_on_host;
  has_polled_host |= is_on_host && what.mode.kind != access_kind::store;
  if (owner.counts) {
    owner.counts->count(address, what, is_on_host);
  }
  if (!checks_) {
    return host;
  }
  if (where == ptx::space::global) {
    host = begin_global(thread, address, what);
  } else if (where == ptx::space::shared) {
    begin_shared(thread, address, what);
  } else {
    target_ = nullptr;
    all_written_.fill(std::byte{0xFF});
    thread.access_shadow = where == ptx::space::local ? thread.local_shadow + (host - thread.local)
                                                      : all_written_.data();
    note_origin(thread, address, what);
  }
  if (what.mode.is_strong()) {
    what_ = what;
    address_ = address;
    host_ = host;
    if (!has_changed) {
      std::memcpy(old_value_.data(), host, what.size);
    }
  }
  return host;
}

template <ptx::space Where, access_kind Kind, bool IsWord>
[[gnu::noinline]] std::byte *block_watch::begin_weak(thread_state *state, uint64_t address,
                                                     uint64_t packed, uint64_t unwritten) {
  fiber &thread = fiber::of(state);
  const auto given = std::bit_cast<access>(packed);
  const access what = {given.line, IsWord ? uint16_t{4} : given.size, {Where, Kind}};
  if (unwritten != 0) [[unlikely]] {
    instrumentation::use_uninitialised(state, instrumentation::use::address, what.line);
  }
  block_watch &self = *thread.watcher;
  if (Where == ptx::space::shared) {
    return self.begin_shared(thread, address, what);
  }
  std::byte *host = self.begin_global(thread, address, what);
  self.has_polled_host |= Kind == access_kind::load && self.target_->is_on_host;
  return host;
}

std::byte *block_watch::load_shared_word(thread_state *state, uint64_t address, uint64_t packed,
                                         uint64_t unwritten) {
  fiber &thread = fiber::of(state);
  block_watch &self = *thread.watcher;
  const access what = {
      std::bit_cast<access>(packed).line, 4, {ptx::space::shared, access_kind::load}};
  const uint64_t offset = address - shared_start;
  if ((unwritten | offset % 4) == 0 && offset < self.shared_written_.size() / 4 * 4 &&
      offset - self.reserved_.offset >= self.reserved_.size) {
    uint32_t written = 0;
    thread.access_shadow = &self.shared_written_[offset];
    std::memcpy(&written, thread.access_shadow, sizeof written);
    // What is written lies in a variable.
    if (written == ~0U && self.shared_.try_read(offset / 4, self.shared_era_,
                                                self.record_of(thread, address, what))) {
      return thread.block->shared + offset;
    }
  }
  return begin_weak<ptx::space::shared, access_kind::load, true>(state, address, packed, unwritten);
}

} // namespace ptxrt::cpu::check

namespace ptxrt::cpu::instrumentation {

namespace {

template <ptx::space Where> access_service weak_service(access what) {
  using check::block_watch;
  using enum access_kind;
  if (what.mode.kind == load) {
    return what.size == 4 ? block_watch::begin_weak<Where, load, true>
                          : block_watch::begin_weak<Where, load, false>;
  }
  return what.size == 4 ? block_watch::begin_weak<Where, store, true>
                        : block_watch::begin_weak<Where, store, false>;
}

} // namespace

access_service checker_service_for(access what) {
  if (what.mode.where == ptx::space::shared && what.mode.kind == access_kind::load &&
      what.size == 4) {
    return check::block_watch::load_shared_word;
  }
  return what.mode.where == ptx::space::shared   ? weak_service<ptx::space::shared>(what)
         : what.mode.where == ptx::space::global ? weak_service<ptx::space::global>(what)
                                                 : begin_access;
}

} // namespace ptxrt::cpu::instrumentation
