// malloc: a slab heap in which a warp allocates as one.
//
//   lanes of one class ──> leader ──> hint ──> slab descriptor ── one atomic add ──> slots for all
//                                      │ full
//                                      ├─> a slab with freed slots       (search.hpp)
//                                      ├─> a free page                   (pages.hpp)
//                                      └─> every descriptor, then null   (epoch.hpp)
//
//   pages:  | slab | slab | slab | ...  free  ... | run         | run   |
//
// Metadata lies apart from the pages, and zeroed metadata is an empty heap. A slab whose slots are
// all free becomes a free page again, for any class or run. A thread only ever waits for a running
// thread that is a few steps from finishing, and those steps contain no warp collective.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/detail/heap/run.hpp>
#include <ptxrt/detail/heap/search.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib::heap {

PTXRT_DEVICE_INLINE void *allocate_slot(const abi::heap_state &heap, uint32_t size_class,
                                        lane_mask group) {
  claim claimed;
  uint32_t slot = 0;
  for (lane_mask waiting = group;;) {
    claimed = is_first_lane(waiting) ? find_slots(heap, size_class, count_bits(waiting)) : claim{};
    claimed = read_first_lane(waiting, claimed);
    slot = claimed.first() + lane_rank(waiting);
    if (claimed.is(claim::freed)) {
      // Order the other lanes after the leader, or they could see the bitmap of an earlier slab.
      syncwarp(waiting);
      slot = take_freed_slots(heap, claimed, no_hoist(size_class), waiting);
    }
    if (claimed.count() == 0 || claimed.count() == count_bits(waiting)) {
      break;
    }
    const bool is_served = lane_rank(waiting) < claimed.count();
    waiting = ballot(waiting, !is_served);
    if (is_served) {
      break;
    }
  }
  // One lane acquired a slot from its last owner for another, and a shuffle orders no memory.
  syncwarp(group);
  const uint32_t offset = slot * abi::slot_size(no_hoist(size_class));
  return claimed.count() == 0 ? nullptr : page_address(heap, claimed.page) + offset;
}

/// `size` is not zero, and is a multiple of `alignment` unless that is 16 or less.
PTXRT_DEVICE_INLINE void *allocate(const abi::heap_state &heap, size_t size, size_t alignment) {
  annotate::heap(heap.pages);
  // Rounding a multiple of a power of two up to its class leaves it a multiple, so slots align.
  const bool fits_slab = size <= heap.page_size() / 2;
  const uint32_t size_class = fits_slab ? abi::size_class(static_cast<uint32_t>(size)) : 0;
  const uint64_t last_page = (size - 1) >> heap.page_shift;
  const uint32_t pages = last_page < heap.page_count ? static_cast<uint32_t>(last_page) + 1 : 0;
  const lane_mask group = match_any(active_mask(), pages << 8 | size_class);
  if (pages == 0) {
    return nullptr;
  }
  const auto page_mask = static_cast<uint32_t>((alignment - 1) >> heap.page_shift);
  return annotate::allocated(fits_slab ? allocate_slot(heap, size_class, group)
                                       : allocate_run(heap, {pages, page_mask}, lane_rank(group)),
                             size);
}

} // namespace ptxrt::devicelib::heap
