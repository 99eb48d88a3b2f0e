// The page bitmap. Setting a page's bit makes it ours; its descriptor is written after that, and
// cleared before the bit is. Single pages come from the low end and runs from the high end.
#pragma once

#include <ptxrt/detail/abi/page_descriptor.hpp>
#include <ptxrt/detail/heap/epoch.hpp>
#include <ptxrt/detail/runtime/no_hoist.hpp>
#include <ptxrt/thread.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib::heap {

/// Differs between resident warps. Use its high bits, which are the best mixed.
PTXRT_DEVICE_INLINE uint32_t warp_hash() { return (sm_id() * 64 + warp_slot()) * 0x9E3779B9U; }

/// Differs between contending threads, and from one try to the next.
PTXRT_DEVICE_INLINE uint32_t retry_hash() {
  const uint32_t mixed = (clock32() * 32 + lane_id()) * 0x85EBCA6BU ^ warp_hash();
  return (mixed ^ mixed >> 16) * 0x9E3779B9U;
}

PTXRT_DEVICE_INLINE char *page_address(const abi::heap_state &heap, uint32_t page) {
  return heap.pages + (uint64_t{page} << heap.page_shift);
}

PTXRT_DEVICE_INLINE descriptor read_descriptor(const abi::heap_state &heap, uint32_t page) {
  return {load_relaxed(&heap.descriptors[page])};
}

PTXRT_DEVICE_INLINE uint32_t free_pages(const abi::heap_state &heap, uint32_t word) {
  return ~load_relaxed(&heap.used_pages[word]) & range_bits(word, 0, heap.page_count);
}

PTXRT_DEVICE_INLINE void lower_watermark(uint32_t *mark, uint32_t words) {
  if (words < load_relaxed(mark)) {
    store_relaxed(mark, words);
  }
}

/// Records where a search ended, unless another thread has moved the watermark since. A watermark
/// is only a hint, so it is not worth a compare-and-swap by every contending thread.
PTXRT_DEVICE_INLINE void move_watermark(uint32_t *mark, uint32_t from, uint32_t to) {
  if (from != to && load_relaxed(mark) == from) {
    store_relaxed(mark, to);
  }
}

/// The first word of the bitmap with a free page, from the low-water mark on and then around.
PTXRT_DEVICE_INLINE uint32_t find_free_word(const abi::heap_state &heap, uint32_t watermark) {
  const uint32_t vectors = (heap.page_words() + 3) / 4;
  uint32_t vector = watermark / 4;
#pragma unroll 1
  for (uint32_t left = vectors; left != 0; --left) {
    const word_vector<uint32_t> used = load_vector(&heap.used_pages[vector * 4]);
    uint32_t word = 3;
    uint32_t bits = used.words[3];
#pragma unroll
    for (uint32_t index = 3; index-- != 0;) {
      word = used.words[index] == ~0U ? word : index;
      bits = used.words[index] == ~0U ? bits : used.words[index];
    }
    if (const uint32_t page = (vector * 4 + word) * 32 + lowest_bit(~bits);
        bits != ~0U && page < heap.page_count) {
      move_watermark(&heap.search->low_water, watermark, page / 32);
      return page / 32;
    }
    vector = vector + 1 == vectors ? 0 : vector + 1;
  }
  return no_page;
}

/// A free page about `skip` pages above the lowest, so that threads choose different ones. It may
/// be taken by the time this returns.
PTXRT_DEVICE_INLINE uint32_t find_free_page(const abi::heap_state &heap, uint32_t skip) {
  uint32_t word = load_relaxed(&heap.search->low_water);
  uint32_t free = 0;
#pragma unroll 1
  while ((free = free_pages(heap, word)) == 0) {
    if (word = find_free_word(heap, word); word == no_page) {
      return no_page;
    }
  }
  const uint32_t lowest = word * 32 + lowest_bit(free);
  const uint32_t chosen = lowest + skip % (heap.page_count - lowest);
  if (chosen / 32 != word) {
    if (const uint32_t there = free_pages(heap, chosen / 32); there != 0) {
      word = chosen / 32;
      free = there;
    }
  }
  return word * 32 + next_bit(free, chosen);
}

/// Takes a free page. After each lost race it chooses at random, in a wider window.
PTXRT_DEVICE_INLINE uint32_t claim_page(const abi::heap_state &heap, uint32_t skip) {
  for (uint32_t window = skip + 16;; skip = scale_hash(retry_hash(), window)) {
    const uint32_t page = find_free_page(heap, skip);
    const uint32_t bit = 1U << page % 32;
    if (page == no_page ||
        (atomic_or<acquire, device, global>(&heap.used_pages[page / 32], bit) & bit) == 0) {
      return page;
    }
    window = min(window * 2, heap.page_count);
  }
}

/// Gives up the pages [first, last), whose descriptors are clear. Returns whether all were in use.
PTXRT_DEVICE_INLINE bool unclaim_pages(const abi::heap_state &heap, uint32_t first, uint32_t last) {
  uint32_t unused = 0;
#pragma unroll 1
  for (uint32_t page = first; page < last; page = (page | 31) + 1) {
    const uint32_t bits = bits_from(page, last);
    unused |= bits & ~atomic_and<release, device, global>(&heap.used_pages[page / 32], ~bits);
  }
  return unused == 0;
}

/// Frees the pages [first, last) of a slab or a run, whose descriptors were just cleared. Returns
/// whether all were in use.
PTXRT_DEVICE_INLINE bool release_pages(const abi::heap_state &heap, uint32_t first, uint32_t last) {
  // End the epoch first, or a cached failure could still hold when a new slab opens on these pages.
  end_epoch(&heap.search->page_epoch);
  const bool were_used = unclaim_pages(heap, first, last);
  lower_watermark(&heap.search->low_water, no_hoist(first) / 32);
  lower_watermark(&heap.search->high_water, heap.page_words() - (no_hoist(last) + 31) / 32);
  return were_used;
}

} // namespace ptxrt::devicelib::heap
