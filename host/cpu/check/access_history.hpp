#pragma once

#include "cpu/check/access_record.hpp"
#include "mapping.hpp"

#include <optional>

namespace ptxrt::cpu::check {

/// For each 4-byte word of some memory, the accesses that a later one could race with.
///
/// A word keeps a limited number. One that is dropped for lack of room can hide a race, and never
/// makes one up.
class history {
public:
  struct alignas(32) cell {
    uint32_t era;    ///< All accesses of another era are over and done with.
    uint8_t count;   ///< Of records, with `newest`.
    uint8_t victim;  ///< Counts up, to choose the record that makes room.
    uint8_t allowed; ///< The bytes that belong to a variable or a heap block, where that matters.
    bool is_locked;
    bool has_write;
    bool has_signal; ///< Its value was released, and no weak store has replaced it.
    /// It is full of reads by several blocks, so more would tell little. Read without the lock.
    bool is_crowded;
    bool has_lost_read; ///< One that may have observed a write.
    record newest;
  };
  static_assert(sizeof(cell) == 32);

  history(size_t bytes, uint32_t depth)
      : words_(bytes / 4 + 4), depth_(depth),
        memory_(words_ * (sizeof(cell) + (depth - 1) * sizeof(record))) {}

  cell &at(size_t word) const { return reinterpret_cast<cell *>(memory_.data())[word]; }

  /// Sets whether the bytes of a range are allowed.
  void allow(uint64_t offset, uint64_t size, bool is_allowed) const;

  /// Whether `compare` must come before `append`. Reads among reads need not.
  static bool may_conflict(cell &word, uint32_t era, bool writes) {
    if (word.era != era) {
      word.era = era;
      word.count = 0;
      word.has_write = word.has_signal = word.is_crowded = word.has_lost_read = false;
    }
    return word.has_write || (writes && word.count != 0);
  }

  /// Drops the records that an access by one lane makes needless. Returns one that it races with,
  /// with the lanes at fault. `unordered` gives the lanes of a record that do not happen before it.
  template <class Unordered>
  std::optional<record> compare(size_t index, const record &next, Unordered unordered) const {
    cell &word = at(index);
    uint8_t kept = 0;
    const record *last_kept = nullptr;
    word.has_write = word.is_crowded = false;
    for (uint32_t slot = 0; slot < word.count; ++slot) {
      const record &earlier = nth(index, slot);
      if ((earlier.is.bytes & next.is.bytes) != 0 && (earlier.writes() || next.writes())) {
        const bool may_meet = are_morally_strong(earlier, next);
        const bool is_covered = (earlier.is.bytes & ~next.is.bytes) == 0;
        // An atomic observes the write, and so comes after it. Then it can stand for both.
        if (may_meet && is_covered && earlier.writes() && next.is.kind >= access_kind::atomic) {
          continue;
        }
        uint32_t lanes = may_meet && !next.writes() ? earlier.lanes : unordered(earlier);
        if (lanes != 0 && (next.writes() || !may_meet) && is_observed(index, slot, unordered)) {
          lanes = 0;
        }
        if (lanes != 0 && !may_meet) {
          return record{earlier.block, lanes, earlier.time, earlier.line, earlier.is};
        }
        // Whatever would race with the earlier access now races with this one.
        if (lanes == 0 && is_covered && next.writes() && next.is.reach <= earlier.is.reach) {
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
    word.has_lost_read &= word.has_write;
    if (last_kept != nullptr) {
      word.newest = *last_kept;
    }
    word.count = kept;
    return std::nullopt;
  }

  [[gnu::always_inline]] void append(size_t index, const record next) const {
    cell &word = at(index);
    record &last = word.newest;
    word.has_write |= next.writes();
    if (word.count == 0) {
      word.count = 1;
    } else if (const bool is_alike = last.has_shape(next.is) && last.block == next.block;
               is_alike && last.time == next.time && last.line == next.line) {
      last.lanes |= next.lanes;
      return;
    } else if (!is_alike || last.lanes != next.lanes) {
      push_newest(index, next.block, next.writes());
    } else if (last.time != next.time && word.has_write) {
      word.has_lost_read = true;
    }
    last = next;
  }

  /// Appends a read if that is all there is to do, and the word has room.
  [[gnu::always_inline]] bool try_read(size_t index, uint32_t era, const record next) const {
    if (cell &word = at(index); may_conflict(word, era, false) || word.count >= depth_) {
      return false;
    }
    append(index, next);
    return true;
  }

private:
  /// These lie in planes, so that memory that few threads touch stays cheap.
  record &older(size_t index, uint32_t slot) const {
    return reinterpret_cast<record *>(&at(words_))[slot * words_ + index];
  }

  const record &nth(size_t index, uint32_t slot) const {
    return slot + 1 == at(index).count ? at(index).newest : older(index, slot);
  }

  /// Whether the record is a write that a strong load has read, before the access at hand.
  template <class Unordered>
  bool is_observed(size_t index, uint32_t slot, Unordered unordered) const {
    const record &write = nth(index, slot);
    if (!write.writes() || write.is.reach == strength::weak) {
      return false;
    }
    while (++slot < at(index).count) {
      if (const record &read = nth(index, slot);
          !read.writes() && are_morally_strong(write, read) && unordered(read) != read.lanes) {
        return true;
      }
    }
    return at(index).has_lost_read;
  }

  /// Frees `newest` for an access of `block`.
  [[gnu::always_inline]] void push_newest(size_t index, uint32_t block, bool writes) const {
    if (cell &word = at(index); word.count < depth_) {
      older(index, word.count++ - 1) = word.newest;
    } else {
      make_room(index, block, writes);
    }
  }
  void make_room(size_t index, uint32_t block, bool writes) const;

  size_t words_;
  uint32_t depth_;
  mapping memory_;
};

/// Calls `visit` with each word that a range touches, and the mask of its bytes there.
template <class Visit> void for_each_word(uint64_t offset, uint64_t size, Visit visit) {
  for (const uint64_t end = offset + size; offset < end; offset = (offset | 3) + 1) {
    const uint64_t count = std::min(4 - offset % 4, end - offset);
    visit(offset / 4, static_cast<uint8_t>(((1U << count) - 1) << offset % 4));
  }
}

} // namespace ptxrt::cpu::check
