// malloc: a slab heap in which a warp allocates as one.
//
//   lanes of one class ──> leader ──> hint ──> slab descriptor ── one atomic add ──> slots for all
//                                      │ full
//                                      ├─> a slab with freed slots       (search.hpp)
//                                      ├─> a free page                   (pages.hpp)
//                                      └─> every descriptor, then null
//
//   pages:  | slab | slab | slab | ...  free  ... | run         | run   |
//
// Metadata lies apart from the pages, and zeroed metadata is an empty heap. A slab whose slots are
// all free becomes a free page again, for any class or run. The only waits are for a thread that
// is running and is within a few steps of finishing, and no collective lies within those steps.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/runtime/heap/run.hpp>
#include <ptxrt/runtime/heap/search.hpp>
#include <ptxrt/runtime/state.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib::heap {

PTXRT_DEVICE_INLINE uint32_t warp_hash() {
  const uint32_t warp = sm_id() * 64 + warp_slot();
  return (warp * 0x9E3779B9U) >> 8;
}

PTXRT_DEVICE_INLINE void *allocate_slot(const abi::heap_state &heap, uint32_t size_class,
                                        lane_mask group) {
  void *block = nullptr;
  claim held;
  for (uint32_t served = 0; served < count_bits(group);) {
    slot_set slots = {0, 0};
    if (lane_rank(group) == 0) {
      if (held.count == 0) {
        held = find_slots(heap, {size_class, count_bits(group) - served, warp_hash()});
      }
      slots = redeem(heap, held, size_class, warp_hash());
    }
    const uint32_t bits = read_first_lane(group, slots.bits);
    if (bits == 0) {
      break;
    }
    const uint32_t page = read_first_lane(group, held.page);
    const uint32_t first = read_first_lane(group, slots.first);
    if (const uint32_t rank = lane_rank(group) - served; rank < count_bits(bits)) {
      const uint32_t offset = (first + nth_bit(bits, rank)) * abi::slot_size(size_class);
      block = page_address(heap, page) + offset;
    }
    served += count_bits(bits);
  }
  // The leader acquired the slots from their last owners, and a shuffle orders no memory.
  syncwarp(group);
  return block;
}

/// `size` is a multiple of `alignment`, unless that is 16 or less.
PTXRT_DEVICE_INLINE void *allocate(size_t size, size_t alignment) {
  const abi::heap_state &heap = attached_heap();
  annotate::heap(heap.pages);
  // Rounding a multiple of a power of two up to its class leaves it a multiple, so slots align.
  const bool fits_slab = size != 0 && size <= heap.page_size() / 2;
  const uint32_t size_class = fits_slab ? abi::size_class(static_cast<uint32_t>(size)) : 0;
  const lane_mask group = match_any(active_mask(), size_class);
  if (fits_slab) {
    return annotate::allocated(allocate_slot(heap, size_class, group), size);
  }
  const uint64_t last_page = (size - 1) >> heap.page_shift;
  if (last_page >= heap.page_count) {
    return nullptr;
  }
  return annotate::allocated(allocate_run(heap, {static_cast<uint32_t>(last_page) + 1, alignment}),
                             size);
}

} // namespace ptxrt::devicelib::heap
