// The race detector's shadow memory: for each 4-byte word, the accesses that a later one could race
// with. Their number is limited. An eviction can hide a race, but never causes a false report.
#pragma once

#include "cpu/check/access_record.hpp"
#include "mapping.hpp"

#include <atomic>
#include <optional>

namespace ptxrt::cpu::check {

class access_history {
public:
  struct alignas(32) cell {
    uint32_t epoch;      ///< The records of any other epoch are stale.
    uint8_t count;       ///< Of records, with `newest`.
    uint8_t victim;      ///< Counts up, to choose the record to evict.
    uint8_t addressable; ///< The bytes that belong to a variable or a heap block.
    bool is_locked;
    bool has_write;
    bool has_release; ///< Its value was released, and no weak store has replaced it.
    /// Full of reads by several blocks, so more reads are not recorded. Read without the lock.
    bool is_saturated;
    bool has_evicted_read; ///< One that may have observed a write.
    access_record newest;
  };
  static_assert(sizeof(cell) == 32);

  access_history(size_t bytes, uint32_t depth)
      : words_(bytes / 4 + 4), depth_(depth),
        memory_(words_ * (sizeof(cell) + (depth - 1) * sizeof(access_record))) {}

  cell &at(size_t word) const { return reinterpret_cast<cell *>(memory_.data())[word]; }

  /// Sets whether the bytes of a range are allowed.
  void set_addressable(uint64_t offset, uint64_t size, bool is_addressable) const;

  /// Whether `find_races` must come before `append`. A read after only reads needs none, and nor do
  /// the commonest accesses to a word with one record, which this may drop as `find_races` would.
  [[gnu::always_inline]] static bool may_conflict(cell &word, uint32_t epoch,
                                                  const access_record next) {
    if (word.epoch != epoch) {
      word.epoch = epoch;
      word.has_release = false;
      forget(word);
      return false;
    }
    if (!word.has_write && !next.writes()) {
      return false;
    }
    const access_record &earlier = word.newest;
    const bool is_own = earlier.block == next.block && earlier.lanes == next.lanes &&
                        earlier.access.warp == next.access.warp;
    if (word.count != 1 || !next.writes()) {
      return word.count != 1 || !is_own;
    }
    const bool replaces = (is_own && next.access.scope <= earlier.access.scope) ||
                          (next.access.kind >= access_kind::atomic && earlier.writes() &&
                           are_morally_strong(earlier, next));
    if (!replaces || (earlier.access.bytes & ~next.access.bytes) != 0) {
      return true;
    }
    word.has_release &= next.access.scope != strong_scope::none;
    forget(word);
    return false;
  }

  /// Drops the records that one lane's access makes redundant. Calls `report` with each record that
  /// it races with, reduced to the racing lanes. `unordered` gives the lanes of a record that do
  /// not happen before it.
  template <class Unordered, class Report>
  void find_races(size_t index, const access_record &next, Unordered unordered,
                  Report report) const {
    cell &word = at(index);
    uint8_t kept = 0;
    const access_record *last_kept = nullptr;
    word.has_write = word.is_saturated = false;
    for (uint32_t slot = 0; slot < word.count; ++slot) {
      const access_record &earlier = nth(index, slot);
      if ((earlier.access.bytes & next.access.bytes) != 0 && (earlier.writes() || next.writes())) {
        const bool is_morally_strong = are_morally_strong(earlier, next);
        const bool is_covered = (earlier.access.bytes & ~next.access.bytes) == 0;
        // An atomic observes the write, and so comes after it. Its record replaces the write's.
        if (is_morally_strong && is_covered && earlier.writes() &&
            next.access.kind >= access_kind::atomic) {
          continue;
        }
        uint32_t lanes = is_morally_strong && !next.writes() ? earlier.lanes : unordered(earlier);
        if (lanes != 0 && (next.writes() || !is_morally_strong) &&
            is_observed(index, slot, unordered)) {
          lanes = 0;
        }
        if (lanes != 0 && !is_morally_strong) {
          report(access_record{earlier.block, lanes, earlier.time, earlier.line, earlier.access});
        }
        // Whatever would race with the earlier access now races with this one.
        if (lanes == 0 && is_covered && next.writes() &&
            next.access.scope <= earlier.access.scope) {
          continue;
        }
      }
      word.has_write |= earlier.writes();
      if (last_kept != nullptr) {
        older(index, kept - 1) = *last_kept;
      }
      last_kept = &earlier;
      ++kept;
    }
    word.has_evicted_read &= word.has_write;
    if (last_kept != nullptr) {
      word.newest = *last_kept;
    }
    word.count = kept;
  }

  /// The last write to these bytes of a word that `matches`, if the word's epoch is this one.
  template <class Predicate>
  std::optional<access_record> find_write(size_t index, uint32_t epoch, uint8_t bytes,
                                          Predicate matches) const {
    for (uint32_t slot = at(index).epoch == epoch && at(index).has_write ? at(index).count : 0;
         slot-- != 0;) {
      if (const access_record &each = nth(index, slot);
          each.writes() && (each.access.bytes & bytes) != 0 && matches(each)) {
        return each;
      }
    }
    return std::nullopt;
  }

  [[gnu::always_inline]] void append(size_t index, const access_record next) const {
    cell &word = at(index);
    access_record &last = word.newest;
    word.has_write |= next.writes();
    if (word.count == 0) {
      word.count = 1;
    } else if (const bool is_alike = last.has_attributes(next.access) && last.block == next.block;
               is_alike && last.time == next.time && last.line == next.line) {
      last.lanes |= next.lanes;
      return;
    } else if (!is_alike || last.lanes != next.lanes) {
      push_newest(index, next.block, next.writes());
    } else if (last.time != next.time && word.has_write) {
      word.has_evicted_read = true;
    }
    last = next;
  }

  /// Appends a record if that is all there is to do, and the word has room.
  [[gnu::always_inline]] bool try_append(size_t index, uint32_t epoch,
                                         const access_record next) const {
    if (cell &word = at(index); may_conflict(word, epoch, next) || word.count >= depth_) {
      return false;
    }
    append(index, next);
    return true;
  }

  /// Adds a read to the newest record, if that is of the same instruction of the same warp. Only
  /// for one block's shared memory, while the time changes only with the epoch.
  [[gnu::always_inline]] bool try_join(size_t index, uint32_t epoch,
                                       const access_record next) const {
    cell &word = at(index);
    if (word.epoch != epoch || word.has_write || !word.newest.has_attributes(next.access) ||
        word.newest.line != next.line) {
      return false;
    }
    word.newest.lanes |= next.lanes;
    return true;
  }

private:
  static void forget(cell &word) {
    word.count = 0;
    word.has_write = word.is_saturated = word.has_evicted_read = false;
  }

  /// Each slot is an array of its own, so that unused slots touch no pages.
  access_record &older(size_t index, uint32_t slot) const {
    return reinterpret_cast<access_record *>(&at(words_))[slot * words_ + index];
  }

  const access_record &nth(size_t index, uint32_t slot) const {
    return slot + 1 == at(index).count ? at(index).newest : older(index, slot);
  }

  /// Whether the record is a write that a strong load has read, before the current access.
  template <class Unordered>
  bool is_observed(size_t index, uint32_t slot, Unordered unordered) const {
    const access_record &write = nth(index, slot);
    if (!write.writes() || write.access.scope == strong_scope::none) {
      return false;
    }
    while (++slot < at(index).count) {
      if (const access_record &read = nth(index, slot);
          !read.writes() && are_morally_strong(write, read) && unordered(read) != read.lanes) {
        return true;
      }
    }
    return at(index).has_evicted_read;
  }

  /// Frees `newest` for an access of `block`.
  [[gnu::always_inline]] void push_newest(size_t index, uint32_t block, bool writes) const {
    if (cell &word = at(index); word.count < depth_) {
      older(index, word.count++ - 1) = word.newest;
    } else {
      evict(index, block, writes);
    }
  }
  void evict(size_t index, uint32_t block, bool writes) const;

  size_t words_;
  uint32_t depth_;
  mapping memory_;
};

/// What the checker knows about one allocation. Its mappings cost nothing until they are touched.
struct allocation_shadow {
  static constexpr uint32_t depth = 8;

  allocation_shadow(uint64_t start, size_t size, bool is_on_host)
      : is_on_host(is_on_host), base(start / 16 * 16), initialised(size + 16),
        accesses(start - base + size, depth) {}

  const bool is_on_host;
  const uint64_t base; ///< The address of the first word of `accesses`.
  mapping initialised; ///< One bit for each bit of the allocation.
  access_history accesses;
  /// From this address on, a heap hands out blocks, and only their bytes are addressable.
  std::atomic<uint64_t> heap_start = UINT64_MAX;
};

/// Calls `visit` with each word that a range touches, and the mask of its bytes there.
template <class Visit> void for_each_word(uint64_t offset, uint64_t size, Visit visit) {
  for (const uint64_t end = offset + size; offset < end; offset = (offset | 3) + 1) {
    const uint64_t count = std::min(4 - offset % 4, end - offset);
    visit(offset / 4, static_cast<uint8_t>(((1U << count) - 1) << offset % 4));
  }
}

} // namespace ptxrt::cpu::check
