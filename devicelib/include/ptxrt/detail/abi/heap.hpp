// The heap's geometry. <ptxrt/detail/heap/allocate.hpp> describes the algorithm.
#pragma once

#include <ptxrt/detail/compiler.hpp>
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
  // The rows hold 4096 / n for n = 1 to 4 and 5 to 8. Each later doubling of the size halves the
  // second row.
  const uint64_t row = size_class <= 4 ? 0x0400'0555'0800'1000 : 0x0200'0249'02AA'0333;
  const uint32_t slots = row >> (size_class - 1) % 4 * 16 & 0xFFFF;
  return size_class <= 4 ? slots : slots >> (size_class - 5) / 4;
}

/// A slab holds at least two slots. Class 0 is unused.
inline constexpr uint32_t class_count = size_class(1U << (max_page_shift - 1)) + 1;
static_assert(slot_size(class_count - 1) == 1U << (max_page_shift - 1));

/// What searches remember about one size class. <ptxrt/detail/heap/epoch.hpp> explains epochs.
struct class_search_state {
  /// The low half is the next word of `recycled` to try, and the high half how many words are left.
  uint64_t recycled_cursor;
  /// The page epoch (high half) and slot epoch (low half) in which a scan last found no room.
  uint64_t failed_epochs;
  uint32_t slot_epoch;
};

struct heap_search_state {
  uint32_t low_water;  ///< A hint: how many words at the start of `used_pages` are full.
  uint32_t high_water; ///< A hint: how many words at the end of `used_pages` had no room for a run.
  /// A page epoch (high half), and a number of pages (low half) that did not fit in that epoch.
  uint64_t failed_run;
  uint32_t page_epoch;
  class_search_state classes[class_count];
};

/// In an empty heap, all the memory that these point to is zero, except `pages`.
struct heap_state {
  char *pages;           ///< Aligned to the page size.
  uint64_t *descriptors; ///< One per page.
  uint32_t *hints;       ///< For each class, the slabs to try first.
  heap_search_state *search;
  uint32_t *used_pages;  ///< A bit per page.
  uint32_t *recycled;    ///< For each class, a bit per page: the slab may have freed slots.
  uint32_t *freed_slots; ///< For each page, a bit per smallest slot.
  uint32_t page_count;
  uint32_t page_shift;

  PTXRT_HOST_DEVICE constexpr uint32_t page_size() const { return 1U << page_shift; }
  PTXRT_HOST_DEVICE constexpr uint64_t page_bytes() const {
    return uint64_t{page_count} << page_shift;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t page_words() const { return (page_count + 31) / 32; }
  /// How many partly used slabs a class may keep open, to spread contending warps over them.
  PTXRT_HOST_DEVICE constexpr uint32_t hints_per_class() const {
    return page_count < 64 * 1024 ? page_count / 64 + 1 : 1024;
  }
  /// The slots in a slab. From 256 on it is a multiple of 32, so that the blocks of one warp share
  /// a word of `freed_slots`.
  PTXRT_HOST_DEVICE constexpr uint32_t capacity(uint32_t size_class) const {
    const uint32_t slots = slots_in_64_kib(size_class) >> (max_page_shift - page_shift);
    return slots < 256 ? slots : slots & ~31U;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t slot_words() const {
    return page_size() / heap_alignment / 32;
  }
};

} // namespace ptxrt::abi
