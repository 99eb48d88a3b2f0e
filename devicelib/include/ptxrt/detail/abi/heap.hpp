// The heap's geometry. <ptxrt/detail/heap/allocate.hpp> describes the algorithm.
//
// A module that was attached with release 0.1's allocator inside it uses the same memory. So what
// that allocator knows keeps its place and its meaning, and new state goes behind it.
#pragma once

#include <ptxrt/detail/bits.hpp>
#include <stdint.h>

namespace ptxrt::abi {

inline constexpr uint32_t heap_alignment = 16;
inline constexpr uint32_t min_page_shift = 12;
inline constexpr uint32_t max_page_shift = 16;
inline constexpr uint32_t max_page_count = (1U << 24) - 1;
/// Includes the metadata.
inline constexpr uint64_t max_heap_size = uint64_t{512} << 30;
/// No heap could hold a larger block, because every 128 bytes of pages need a byte of
/// `freed_slots`.
inline constexpr uint64_t max_block_size = max_heap_size / 129 * 128;

/// Classes count from 1: steps of 16 bytes up to 128, then four per doubling.
PTXRT_HOST_DEVICE constexpr uint32_t size_class(uint32_t bytes) {
  if (bytes <= 128) {
    return (bytes + 15) / 16;
  }
  const uint32_t top = 31 - __builtin_clz(bytes - 1);
  return 9 + (top - 7) * 4 + ((bytes - 1) >> (top - 2)) % 4;
}

PTXRT_HOST_DEVICE constexpr uint32_t slot_size(uint32_t size_class) {
  return size_class <= 8 ? 16 * size_class
                         : (5 + (size_class - 9) % 4) << (5 + (size_class - 9) / 4);
}

/// 65536 / slot_size(size_class). A GPU has no instruction that divides.
PTXRT_HOST_DEVICE constexpr uint32_t slots_in_64_kib(uint32_t size_class) {
  if (size_class <= 4) {
    return size_class == 3 ? 4096 / 3 : 4096 >> size_class / 2;
  }
  // Nine bits each of 4096 / n - 512, for n = 5 to 8. Each later doubling of the size halves these.
  constexpr uint32_t row = (4096 / 5 - 512) | (4096 / 6 - 512) << 9 | (4096 / 7 - 512) << 18;
  return (512 + (row >> (size_class - 1) % 4 * 9 & 511)) >> (size_class - 5) / 4;
}

/// The classes whose slabs are one page, which holds at least two slots. Class 0 is unused.
inline constexpr uint32_t page_class_count = size_class(1U << (max_page_shift - 1)) + 1;
static_assert(slot_size(page_class_count - 1) == 1U << (max_page_shift - 1));

// A span is a slab of 7, 6 or 5 pages, for sizes that fit whole pages badly. Its classes come in
// threes, with 64, 32, 16, 8, 4 and 2 slots. Release 0.1's allocator never touches a slab of class
// 45 or above, and `heap_state::class_for` never gives 43 or 44.
inline constexpr uint32_t first_span_class = 43;
inline constexpr uint32_t class_count = first_span_class + 6 * 3;

PTXRT_HOST_DEVICE constexpr bool is_span(uint32_t size_class) {
  return size_class >= first_span_class;
}

PTXRT_HOST_DEVICE constexpr uint32_t slab_pages(uint32_t size_class) {
  return is_span(size_class) ? 7 - (size_class - first_span_class) % 3 : 1;
}

/// A span has `1 << span_slot_shift` slots.
PTXRT_HOST_DEVICE constexpr uint32_t span_slot_shift(uint32_t size_class) {
  return 6 - (size_class - first_span_class) / 3;
}

/// One for each class, and one for each power of two of a run's pages.
inline constexpr uint32_t gate_count = class_count + 24;

/// What searches remember about one size class. <ptxrt/detail/heap/epoch.hpp> explains epochs.
struct class_search_state {
  /// The low half is the next word of `recycled` to try, and the high half how many words are left.
  uint64_t recycled_cursor;
  /// The page epoch (high half) and slot epoch (low half) in which a scan last found no room.
  uint64_t failed_epochs;
  uint32_t slot_epoch;
  uint32_t shard_mask; ///< A hint: the shards of its tickets that are in use, less one.
};

struct heap_search_state {
  uint32_t low_water;  ///< A hint: how many words at the start of `used_pages` are full.
  uint32_t high_water; ///< A hint: how many words at the end of `used_pages` had no room for a run.
  /// A page epoch (high half), and a number of pages (low half) that did not fit in that epoch.
  uint64_t failed_run;
  uint32_t page_epoch;
  class_search_state classes[class_count];
  /// A hint for each class: the words of `recycled` from this one on have never had a bit.
  uint32_t recycled_end[class_count];
  /// Set by the host, while no kernel runs, once a module with release 0.1's allocator is attached.
  uint32_t has_old_allocator;
  /// The bytes that the threads inside each gate ask for. See <ptxrt/detail/heap/gate.hpp>.
  uint64_t demand[gate_count];
};

/// Where one class keeps its tickets, in 64-bit words. <ptxrt/detail/heap/tickets.hpp> uses them.
/// Each shard is a header and a ring of entries. Shard 0 comes last and has the longest ring,
/// because a launch's first warps all use it.
struct ticket_layout {
  static constexpr uint32_t header_words = 4;

  uint32_t heap_shift; ///< About the logarithm of the heap's size, which the tables grow with.

  PTXRT_HOST_DEVICE constexpr uint32_t scaled(uint32_t shift, uint32_t low, uint32_t high) const {
    return 1U << (heap_shift < shift + low ? low : devicelib::min(heap_shift - shift, high));
  }
  PTXRT_HOST_DEVICE constexpr uint32_t shards() const { return scaled(22, 0, 6); }
  PTXRT_HOST_DEVICE constexpr uint32_t entries(uint32_t shard) const {
    return shard == 0 ? scaled(18, 4, 12) : scaled(24, 4, 6);
  }
  PTXRT_HOST_DEVICE constexpr uint32_t start_of(uint32_t shard) const {
    return (shards() - 1 - shard) * (header_words + entries(1));
  }
  PTXRT_HOST_DEVICE constexpr uint32_t words() const {
    return start_of(0) + header_words + entries(0);
  }
};

/// In an empty heap, all the memory that these point to is zero, except `pages`.
struct heap_state {
  char *pages;               ///< Aligned to the page size.
  uint64_t *descriptors;     ///< One per page.
  uint32_t *hints;           ///< Only release 0.1's allocator uses these.
  heap_search_state *search; ///< Each class's tickets follow it.
  uint32_t *used_pages;      ///< A bit per page.
  uint32_t *recycled;        ///< For each class, a bit per page: the slab may have freed slots.
  uint32_t *freed_slots;     ///< For each page, a bit per smallest slot.
  uint32_t page_count;
  uint32_t page_shift;

  PTXRT_HOST_DEVICE constexpr uint32_t page_size() const { return 1U << page_shift; }
  PTXRT_HOST_DEVICE constexpr uint64_t page_bytes() const {
    return uint64_t{page_count} << page_shift;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t page_words() const { return (page_count + 31) / 32; }
  PTXRT_HOST_DEVICE constexpr ticket_layout tickets() const {
    // The metadata takes less than a sixteenth of the heap.
    return {devicelib::highest_bit(page_count + page_count / 16) + page_shift};
  }
  /// The slots in a slab. From 256 on it is a multiple of 32, so that the blocks of one warp share
  /// a word of `freed_slots`.
  PTXRT_HOST_DEVICE constexpr uint32_t capacity(uint32_t size_class) const {
    if (is_span(size_class)) {
      return 1U << span_slot_shift(size_class);
    }
    const uint32_t slots = slots_in_64_kib(size_class) >> (max_page_shift - page_shift);
    return slots < 256 ? slots : slots & ~31U;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t slot_size(uint32_t size_class) const {
    return is_span(size_class)
               ? slab_pages(size_class) << (page_shift - span_slot_shift(size_class))
               : abi::slot_size(size_class);
  }
  /// The class of one page for a block, or zero if the block takes a run.
  PTXRT_HOST_DEVICE constexpr uint32_t page_class_for(uint32_t bytes) const {
    return bytes <= page_size() / 2 ? size_class(bytes) : 0;
  }
  /// The class for a block, or zero for a run. It is a span's if such blocks would otherwise fill
  /// less than 16/21 of their pages, which is three quarters of a heap with its metadata.
  PTXRT_HOST_DEVICE constexpr uint32_t class_for(uint64_t size) const {
    if (size > 4 * uint64_t{page_size()}) {
      return 0;
    }
    const auto bytes = static_cast<uint32_t>(size);
    const uint32_t usual = page_class_for(bytes);
    const uint32_t used = usual == 0 ? bytes : bytes * capacity(usual);
    const uint32_t taken = ((bytes - 1) | (page_size() - 1)) + 1;
    if (bytes <= page_size() / 16 || used * 21 >= taken * 16) {
      return usual;
    }
    // The last step of a doubling is a power of two, which never gets here.
    const uint32_t step = size_class(bytes) - size_class(page_size() / 16) - 1;
    return first_span_class + step / 4 * 3 + 2 - step % 4;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t slot_words() const {
    return page_size() / heap_alignment / 32;
  }
};

} // namespace ptxrt::abi
