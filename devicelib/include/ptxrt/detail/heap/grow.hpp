// realloc of a run into the free pages around it.
//
//   before     |            free             | block | free |
//   in place   |            free             | block...     |
//   slid       | block...    | room to grow                 |
//
// Runs are taken from the top, so the first growth finds no pages above. The block then slides down
// far enough to grow severalfold in place. The old and new places may overlap, so a block can grow
// to the whole heap.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/detail/heap/fill_block.hpp>
#include <ptxrt/detail/heap/slab.hpp>

namespace ptxrt::devicelib::heap {

/// A block that slides leaves room to grow to this many times its new size.
inline constexpr uint32_t growth_factor = 4;

/// Claims [first, last), which may be empty. It looks first, so as not to hold pages in vain.
PTXRT_DEVICE_INLINE bool claim_if_free(const abi::heap_state &heap, uint32_t first, uint32_t last) {
  return first >= last || (last <= heap.page_count &&
                           find_run_below(heap, {last - first, 0}, last, last - 1) == first &&
                           claim_pages(heap, first, last));
}

/// An empty slab that has fresh slots stays open, and would stop a run in an otherwise empty heap.
PTXRT_DEVICE_INLINE void retire_empty_slabs(const abi::heap_state &heap, uint32_t first,
                                            uint32_t last) {
#pragma unroll 1
  for (uint32_t page = first; page < min(last, heap.page_count); ++page) {
    retire_if_empty(heap, page, read_descriptor(heap, page));
  }
}

/// Where the run [first, last) should start in order to grow to `pages`. It clears the way.
PTXRT_DEVICE_INLINE uint32_t choose_slide(const abi::heap_state &heap, uint32_t first,
                                          uint32_t last, uint32_t pages) {
  const uint32_t limit = last - min(last, growth_factor * pages);
  retire_empty_slabs(heap, limit, first);
  uint32_t lowest = first;
#pragma unroll 1
  while (lowest > limit) {
    const uint32_t word = (lowest - 1) / 32;
    const uint32_t used = load_relaxed(&heap.used_pages[word]) & low_bits(lowest - word * 32);
    lowest = word * 32 + (used == 0 ? 0 : highest_bit(used) + 1);
    if (used != 0) {
      break;
    }
  }
  lowest = lowest < limit ? limit : lowest;
  // Leave a few pages below, or the next slab would open right above the block.
  return lowest + (last - min(last, lowest + pages)) / 16;
}

/// Grows a live run of `old_size` bytes to `size`. Returns where it then starts, or null.
PTXRT_DEVICE_INLINE void *grow_run(const abi::heap_state &heap, void *block, size_t old_size,
                                   size_t size) {
  const auto first =
      static_cast<uint32_t>((static_cast<char *>(block) - heap.pages) >> heap.page_shift);
  if (size > heap.page_bytes() || read_descriptor(heap, first).kind() != descriptor::run_head) {
    return nullptr;
  }
  const uint32_t last = first + static_cast<uint32_t>(old_size >> heap.page_shift);
  const uint32_t pages = static_cast<uint32_t>((size - 1) >> heap.page_shift) + 1;
  retire_empty_slabs(heap, last, first + pages);
  if (claim_if_free(heap, last, first + pages)) {
    describe_run(heap, first, pages, last - first - 1);
    return annotate::allocated(block, size);
  }
  const uint32_t target = choose_slide(heap, first, last, pages);
  const uint32_t end = target + pages;
  if (target >= first || !claim_if_free(heap, last, end)) {
    return nullptr;
  }
  if (!claim_if_free(heap, target, min(first, end))) {
    unclaim_pages(heap, last, end);
    return nullptr;
  }
  describe_run(heap, target, pages);
  // The copy runs upward, so it reads each byte before it overwrites it.
  fill_block(page_address(heap, target), block, old_size);
  if (end <= first) {
    annotate::freed(block);
  }
  void *moved = annotate::allocated(page_address(heap, target), size);
  if (const uint32_t unused = end < first ? first : end; unused < last) {
    release_run(heap, unused, last - unused);
  }
  return moved;
}

} // namespace ptxrt::devicelib::heap
