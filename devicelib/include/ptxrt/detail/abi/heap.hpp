// The heap's geometry. <ptxrt/detail/heap/allocate.hpp> describes the algorithm.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

inline constexpr uint32_t heap_alignment = 16;
inline constexpr uint32_t min_page_shift = 12;
inline constexpr uint32_t max_page_shift = 16;
inline constexpr uint32_t max_page_count = (1U << 24) - 1;
/// With its metadata.
inline constexpr uint64_t max_heap_size = uint64_t{512} << 30;
/// No heap could hold more, because every 128 bytes of pages need a byte of `freed_slots`.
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
  // 4096 over 1 to 4, and over 5 to 8. Each later doubling of the size halves the second row.
  const uint64_t row = size_class <= 4 ? 0x0400'0555'0800'1000 : 0x0200'0249'02AA'0333;
  const uint32_t slots = row >> (size_class - 1) % 4 * 16 & 0xFFFF;
  return size_class <= 4 ? slots : slots >> (size_class - 5) / 4;
}

/// A slab holds at least two slots. Class 0 is unused.
inline constexpr uint32_t class_count = size_class(1U << (max_page_shift - 1)) + 1;
static_assert(slot_size(class_count - 1) == 1U << (max_page_shift - 1));

/// What is known of one class. <ptxrt/detail/heap/epoch.hpp> explains epochs and verdicts.
struct class_marks {
  uint64_t recycled_search; ///< A hint: how many words of `recycled` to try, above the first one.
  uint64_t verdict;         ///< The page epoch above the slot epoch in which the class was full.
  uint32_t slot_epoch;
};

struct heap_marks {
  uint32_t low_water;   ///< A hint: the words at the start of `used_pages` that are full.
  uint32_t high_water;  ///< A hint: the words at its end that had no room for a run.
  uint64_t run_verdict; ///< A page epoch, above a number of pages for which it had no room.
  uint32_t page_epoch;
  class_marks classes[class_count];
};

/// All that these pointers reach, except `pages`, is zero in an empty heap.
struct heap_state {
  char *pages;           ///< Aligned to the page size.
  uint64_t *descriptors; ///< One per page.
  uint32_t *hints;       ///< For each class, `breadth()` slabs to try first.
  heap_marks *marks;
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
  /// How many pages the heap can afford to leave partly used so that rivals stay apart.
  PTXRT_HOST_DEVICE constexpr uint32_t breadth() const {
    return page_count < 64 * 1024 ? page_count / 64 + 1 : 1024;
  }
  /// Where a slab holds many warps' slots it holds whole ones, so that the blocks of each warp
  /// share one word of `freed_slots`.
  PTXRT_HOST_DEVICE constexpr uint32_t capacity(uint32_t size_class) const {
    const uint32_t slots = slots_in_64_kib(size_class) >> (max_page_shift - page_shift);
    return slots < 256 ? slots : slots & ~31U;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t slot_words() const {
    return page_size() / heap_alignment / 32;
  }
};

} // namespace ptxrt::abi
