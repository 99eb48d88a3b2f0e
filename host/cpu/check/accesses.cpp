// The path that every access takes under `--check`, and so most of its cost.
#include "cpu/abi/translation.hpp"
#include "cpu/check/block_checker.hpp"

#include <cstring>
#include <thread>

namespace ptxrt::cpu::check {
namespace {

/// Held for a few instructions, by the host threads that run a context's blocks.
class cell_lock {
public:
  explicit cell_lock(access_history::cell &word) : flag_(word.is_locked) {
    while (flag_.exchange(true, std::memory_order_acquire)) {
      std::this_thread::yield();
    }
  }
  void release() { flag_.store(false, std::memory_order_release); }

private:
  std::atomic_ref<bool> flag_;
};

struct no_lock {
  explicit no_lock(access_history::cell &) {}
  void release() {}
};

/// The mask of the bytes that an aligned access touches in each word.
uint8_t bytes_in_word(uint64_t address, access what) {
  return what.size >= 4 ? 0xF : ((1U << what.size) - 1) << address % 4;
}

bool is_addressable(const access_history &history, uint64_t offset, uint64_t size) {
  const uint64_t last = offset + size - 1;
  return (history.at(last / 4).addressable >> last % 4 & 1) != 0;
}

/// LLVM widens a load of three words to four, where their alignment allows.
uint64_t needed_size(access what) {
  return what.size == 16 && what.mode.kind == access_kind::load ? 12 : what.size;
}

template <uint16_t Size> bool is_initialised(const std::byte *shadow) {
  uint32_t bits = UINT32_MAX;
  std::memcpy(&bits, shadow, Size);
  return bits == UINT32_MAX;
}

/// Whether a weak load need not be recorded.
bool is_saturated(access_history::cell &word, uint32_t epoch) {
  return std::atomic_ref(word.is_saturated).load(std::memory_order_relaxed) &&
         std::atomic_ref(word.epoch).load(std::memory_order_relaxed) == epoch;
}

/// What a store puts into the `word`th word that it touches, for its record.
uint32_t stored_value(const fiber &thread, access what, size_t word) {
  const uint32_t mask = what.size >= 4 ? UINT32_MAX : (1U << 8 * what.size) - 1;
  return what.mode.kind == access_kind::store && thread.stored_line == what.line
             ? hash_of_stored(thread.stored[word] & mask)
             : 0;
}

void record_origin(fiber &thread, uint64_t address, access what) {
  if (what.mode.kind != access_kind::store &&
      (thread.access_shadow[0] & thread.access_shadow[what.size - 1]) != std::byte{0xFF})
      [[unlikely]] {
    if (!data_of(thread).origin.was_stored || space_of(address) != ptx::space::local) {
      data_of(thread).origin = {.address = address, .line = what.line};
    }
  }
}

} // namespace

[[gnu::always_inline]] inline access_record
block_checker::record_of(const fiber &thread, uint64_t address, access what) const {
  const strong_scope scope = !what.mode.is_strong()                   ? strong_scope::none
                             : what.mode.scope == memory_scope::block ? strong_scope::block
                                                                      : strong_scope::device;
  return {clocks_.block(), 1U << thread.lane, clocks_.time_of(*data_of(thread).clocks), what.line,
          access_record::attributes{thread.warp, bytes_in_word(address, what), what.size,
                                    what.mode.kind, scope}};
}

void block_checker::find_races(const fiber &thread, const access_history &history, size_t index,
                               uint64_t address, const access_record &next) {
  if (next.writes() && next.access.scope == strong_scope::none) {
    history.at(index).has_release = false;
  }
  history.find_races(
      index, next,
      [&](const access_record &earlier) {
        const uint32_t lanes = clocks_.unordered_lanes(earlier, *data_of(thread).clocks);
        return lanes == 0 || owner_.owns(earlier.block) || owner_.context.is_running(earlier.block)
                   ? lanes
                   : 0;
      },
      [&](const access_record &earlier) { report_race(thread, address, index, next, earlier); });
}

void block_checker::check_cached_load(const fiber &thread, uint32_t line) {
  if (target_ == nullptr) {
    return;
  }
  reports_.begin_instruction();
  for_each_word(address_ - target_->base, what_.size, [&](size_t word, uint8_t bytes) {
    cell_lock lock(target_->accesses.at(word));
    const std::optional<access_record> write =
        target_->accesses.find_write(word, owner_.epoch, bytes, [&](const access_record &each) {
          // One that is unordered is a race, and reported as such.
          return owner_.owns(each.block) &&
                 clocks_.unordered_lanes(each, *data_of(thread).clocks) == 0;
        });
    lock.release();
    if (write) {
      report_stale_load(thread, line, *write);
    }
  });
}

template <bool IsShared>
[[gnu::always_inline]] inline void block_checker::record_access(fiber &thread, uint64_t address,
                                                                access what) {
  const access_history &history = IsShared ? shared_ : target_->accesses;
  const uint64_t offset = address - (IsShared ? shared_start : target_->base);
  uint64_t index = offset / 4;
  bool has_looked = false;
  do {
    access_history::cell &word = history.at(index);
    if (!IsShared) {
      // Neighbouring threads tend to come next, and the lock would stall on each cache miss.
      __builtin_prefetch(&word + 16);
    }
    if (!IsShared && what.mode.kind == access_kind::load && !what.mode.is_strong() &&
        is_saturated(word, owner_.epoch)) {
      continue;
    }
    std::conditional_t<IsShared, no_lock, cell_lock> lock(word);
    access_record next = record_of(thread, address, what);
    next.access.value = stored_value(thread, what, index - offset / 4);
    if (access_history::may_conflict(word, IsShared ? shared_epoch_ : owner_.epoch, next)) {
      if (!std::exchange(has_looked, true)) {
        reports_.begin_instruction();
      }
      find_races(thread, history, index, address, next);
    }
    history.append(index, next);
    lock.release();
  } while (++index * 4 < offset + what.size);
}

void block_checker::record_strong_access(fiber &thread, access what) {
  // Most are of one word of shared memory, which then has one record.
  if (target_ == nullptr && what.size == 4 && what.mode.kind != access_kind::store &&
      shared_.try_append((address_ - shared_start) / 4, shared_epoch_,
                         record_of(thread, address_, {what.line, 4, what.mode}))) {
    return;
  }
  record_any_strong_access(thread, what);
}

[[gnu::noinline]] void block_checker::record_any_strong_access(fiber &thread, access what) {
  target_ == nullptr ? record_access<true>(thread, address_, what)
                     : record_access<false>(thread, address_, what);
}

void block_checker::check_lockstep(fiber &thread, instrumentation::load_use use) {
  const auto &result_uses = owner_.launch.lowered.result_uses;
  for (uint32_t depth = thread.call_depth; use == instrumentation::load_use::returned;) {
    const auto found =
        depth == 0 ? result_uses.end() : result_uses.find(thread.call_lines[--depth]);
    use = found == result_uses.end() ? instrumentation::load_use::poll : found->second;
  }
  if (use == instrumentation::load_use::unused) {
    return;
  }
  if (!what_.mode.is_volatile) {
    if (what_.mode.kind == access_kind::load || what_.mode.kind == access_kind::atomic) {
      lockstep_.record_wait(thread.warp, 1U << thread.lane);
    }
    return;
  }
  const access_record next = record_of(thread, address_, what_);
  lockstep_check::volatile_access current = {address_, next};
  std::memcpy(current.value.data(), host_, what_.size);
  if (const std::optional<access_record> earlier =
          next.writes() ? lockstep_.store(current, *data_of(thread).clocks)
                        : lockstep_.load(current, use, *data_of(thread).clocks)) {
    report_lockstep(thread, next, *earlier);
  }
}

[[gnu::always_inline]] inline std::byte *
block_checker::begin_shared(fiber &thread, uint64_t address, access what) {
  const block_state &block = *thread.block;
  const uint64_t offset = address - shared_start;
  if (!fits({shared_start, block.shared_size, block.shared_size}, address, what) ||
      !is_addressable(shared_, offset, needed_size(what))) [[unlikely]] {
    return invalid_access(thread, address, what);
  }
  target_ = nullptr;
  thread.access_shadow = shared_shadow_.data() + offset;
  record_origin(thread, address, what);
  activity_.has_changed |= what.mode.kind == access_kind::store && !what.mode.is_strong();
  // Cooperative groups order their own scratch space with shuffles, which PTX does not promise.
  if (!what.mode.is_strong() && offset - reserved_.offset >= reserved_.size) {
    record_access<true>(thread, address, what);
  }
  return block.shared + offset;
}

[[gnu::always_inline]] inline std::byte *
block_checker::begin_global(fiber &thread, uint64_t address, access what) {
  const region &memory = thread.block->regions[region_index(address)];
  if (!fits(memory, address, what)) [[unlikely]] {
    return invalid_access(thread, address, what);
  }
  if (host_store_.host != nullptr) {
    finish_access();
  }
  what_ = what;
  address_ = address;
  target_ = shadows_[region_index(address)];
  const uint64_t offset = address - target_->base;
  if (address >= target_->heap_start.load(std::memory_order_relaxed) &&
      !is_addressable(target_->accesses, offset, needed_size(what)) &&
      !owner_.context.heap.make_addressable(*target_, address, needed_size(what)) &&
      !data_of(thread).is_copying) {
    return invalid_access(thread, address, what);
  }
  const bool is_load = what.mode.kind == access_kind::load;
  if (what.mode.is_strong()) {
    stripe_lock_ = std::unique_lock(owner_.context.sync_objects.stripe_of(address).mutex);
  } else if (!is_load || !data_of(thread).is_copying) {
    activity_.has_changed |= !is_load;
    record_access<false>(thread, address, what);
  }
  std::byte *host = memory.host + (address - memory.start);
  if (target_->is_on_host) {
    return begin_on_host(thread, address, what, host);
  }
  thread.access_shadow = target_->initialised.data() + offset;
  record_origin(thread, address, what);
  return host;
}

std::byte *block_checker::begin_on_host(fiber &thread, uint64_t address, access what,
                                        std::byte *host) {
  clean_shadow_.fill(std::byte{0xFF});
  thread.access_shadow = clean_shadow_.data();
  activity_.has_changed |= what.mode.kind != access_kind::store;
  if (what.mode.kind == access_kind::load) {
    thread.owner->record_host_read();
  }
  if (what.mode.kind == access_kind::load || what.mode.is_strong()) {
    owner_.context.host_stores.flush(host, what.size);
    return host;
  }
  host_store_ = {host, record_of(thread, address, what)};
  return host_store_.bytes.data();
}

[[gnu::always_inline]] inline std::byte *block_checker::begin_strong(uint64_t address, access what,
                                                                     std::byte *host) {
  if (host != substitute_.data()) {
    what_ = what;
    address_ = address;
    host_ = host;
    if (!activity_.has_changed) {
      std::memcpy(old_value_.data(), host, what.size);
    }
  }
  return host;
}

std::byte *block_checker::begin_access(fiber &thread, uint64_t address, access what,
                                       std::byte *host) {
  const ptx::space where = space_of(address);
  if (where == ptx::space::global) {
    host = begin_global(thread, address, what);
  } else if (where == ptx::space::shared) {
    host = begin_shared(thread, address, what);
  } else {
    target_ = nullptr;
    clean_shadow_.fill(std::byte{0xFF});
    thread.access_shadow = where == ptx::space::local ? thread.local_shadow + (host - thread.local)
                                                      : clean_shadow_.data();
    record_origin(thread, address, what);
  }
  return what.mode.is_strong() ? begin_strong(address, what, host) : host;
}

template <ptx::space Where, access_kind Kind>
[[gnu::noinline]] std::byte *block_checker::begin_weak(thread_state *state, uint64_t address,
                                                       uint64_t packed, uint64_t address_shadow) {
  fiber &thread = fiber::of(state);
  const auto given = std::bit_cast<access>(packed);
  const access what = {given.line, given.size, {Where, Kind}};
  if (address_shadow != 0) [[unlikely]] {
    instrumentation::use_uninitialised(state, instrumentation::use::address, what.line);
  }
  block_checker &self = *data_of(thread).checker;
  if (Where == ptx::space::shared) {
    return self.begin_shared(thread, address, what);
  }
  return self.begin_global(thread, address, what);
}

template <access_kind Kind, uint16_t Size>
[[gnu::noinline]] std::byte *block_checker::begin_shared_word(thread_state *state, uint64_t address,
                                                              uint64_t packed,
                                                              uint64_t address_shadow) {
  fiber &thread = fiber::of(state);
  block_checker &self = *data_of(thread).checker;
  const access what = {std::bit_cast<access>(packed).line, Size, {ptx::space::shared, Kind}};
  const uint64_t offset = address - shared_start;
  // Initialised bytes are always addressable.
  if ((address_shadow | offset % Size) == 0 && offset < self.shared_words_end_ &&
      offset - self.reserved_.offset >= self.reserved_.size &&
      (Kind == access_kind::load ? is_initialised<Size>(&self.shared_shadow_[offset])
                                 : is_addressable(self.shared_, offset, Size))) [[likely]] {
    access_record next = self.record_of(thread, address, what);
    next.access.value = stored_value(thread, what, 0);
    if (self.shared_.try_append(offset / 4, self.shared_epoch_, next)) [[likely]] {
      if (Kind == access_kind::store) {
        self.target_ = nullptr;
        self.activity_.has_changed = true;
      }
      thread.access_shadow = &self.shared_shadow_[offset];
      return thread.block->shared + offset;
    }
  }
  return begin_weak<ptx::space::shared, Kind>(state, address, packed, address_shadow);
}

std::byte *block_checker::load_shared_again(thread_state *state, uint64_t address, uint64_t packed,
                                            uint64_t address_shadow) {
  fiber &thread = fiber::of(state);
  const block_checker &self = *data_of(thread).checker;
  const access what = {std::bit_cast<access>(packed).line, 4, {ptx::space::shared}};
  const uint64_t offset = address - shared_start;
  if (address_shadow != 0) [[unlikely]] {
    return begin_weak<ptx::space::shared, access_kind::load>(state, address, packed,
                                                             address_shadow);
  }
  if (offset % 4 == 0 && offset < self.shared_words_end_ && self.clocks_.is_barrier_only() &&
      is_initialised<4>(&self.shared_shadow_[offset]) &&
      self.shared_.try_join(offset / 4, self.shared_epoch_,
                            self.record_of(thread, address, what))) {
    thread.access_shadow = const_cast<std::byte *>(&self.shared_shadow_[offset]);
    return thread.block->shared + offset;
  }
  return begin_shared_word<access_kind::load, 4>(state, address, packed, 0);
}

template <access_kind Kind, uint16_t Size>
std::byte *block_checker::begin_global_word(thread_state *state, uint64_t address, uint64_t packed,
                                            uint64_t address_shadow) {
  constexpr auto fall_back = begin_weak<ptx::space::global, Kind>;
  constexpr bool is_load = Kind == access_kind::load;
  fiber &thread = fiber::of(state);
  block_checker &self = *data_of(thread).checker;
  const access what = {std::bit_cast<access>(packed).line, Size, {ptx::space::global, Kind}};
  const region &memory = thread.block->regions[region_index(address)];
  if (address_shadow != 0 || !fits(memory, address, what)) [[unlikely]] {
    return fall_back(state, address, packed, address_shadow);
  }
  const allocation_shadow &target = *self.shadows_[region_index(address)];
  const uint64_t offset = address - target.base;
  thread.access_shadow = target.initialised.data() + offset;
  if (self.host_store_.host != nullptr || target.is_on_host || data_of(thread).is_copying ||
      address >= target.heap_start.load(std::memory_order_relaxed) ||
      (is_load && !is_initialised<Size>(thread.access_shadow))) [[unlikely]] {
    return fall_back(state, address, packed, 0);
  }
  access_history::cell &word = target.accesses.at(offset / 4);
  __builtin_prefetch(&word + 32);
  if (!is_load || !is_saturated(word, self.owner_.epoch)) {
    const std::atomic_ref is_locked(word.is_locked);
    if (is_locked.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      return fall_back(state, address, packed, 0);
    }
    access_record next = self.record_of(thread, address, what);
    next.access.value = stored_value(thread, what, 0);
    const bool is_recorded = target.accesses.try_append(offset / 4, self.owner_.epoch, next);
    is_locked.store(false, std::memory_order_release);
    if (!is_recorded) [[unlikely]] {
      return fall_back(state, address, packed, 0);
    }
  }
  self.what_ = std::bit_cast<access>(packed);
  self.address_ = address;
  self.target_ = &target;
  self.activity_.has_changed |= !is_load;
  return memory.host + (address - memory.start);
}

std::byte *block_checker::begin_shared_strong(thread_state *state, uint64_t address,
                                              uint64_t packed, uint64_t address_shadow) {
  if (address_shadow != 0) [[unlikely]] {
    return instrumentation::begin_access(state, address, packed, address_shadow);
  }
  fiber &thread = fiber::of(state);
  block_checker &self = *data_of(thread).checker;
  const auto what = std::bit_cast<access>(packed);
  thread.line = what.line;
  return self.begin_strong(address, what, self.begin_shared(thread, address, what));
}

} // namespace ptxrt::cpu::check

namespace ptxrt::cpu::instrumentation {
namespace {

using check::block_checker;

template <access_kind Kind, uint16_t Size> access_service word_service(bool is_shared) {
  return is_shared ? block_checker::begin_shared_word<Kind, Size>
                   : block_checker::begin_global_word<Kind, Size>;
}

template <access_kind Kind> access_service weak_service(bool is_shared, uint16_t size) {
  switch (size) {
  case 1:
    return word_service<Kind, 1>(is_shared);
  case 2:
    return word_service<Kind, 2>(is_shared);
  case 4:
    return is_shared && Kind == access_kind::load ? block_checker::load_shared_again
                                                  : word_service<Kind, 4>(is_shared);
  default:
    return is_shared ? block_checker::begin_weak<ptx::space::shared, Kind>
                     : block_checker::begin_weak<ptx::space::global, Kind>;
  }
}

} // namespace

access_service checker_service_for(access what) {
  const bool is_shared = what.mode.where == ptx::space::shared;
  if (what.mode.is_strong()) {
    return is_shared ? block_checker::begin_shared_strong : begin_access;
  }
  if (!is_shared && what.mode.where != ptx::space::global) {
    return begin_access;
  }
  return what.mode.kind == access_kind::load
             ? weak_service<access_kind::load>(is_shared, what.size)
             : weak_service<access_kind::store>(is_shared, what.size);
}

void checker_end_access(thread_state *thread, uint32_t has_stored, load_use use) {
  check::data_of(fiber::of(thread)).checker->end_access(fiber::of(thread), has_stored != 0, use);
}

} // namespace ptxrt::cpu::instrumentation
