// malloc: a slab heap in which a warp allocates as one.
//
//   lanes of one class ──> leader ──> slab descriptor ── one atomic add ──> slots for all
//                                      ^
//                                      ├─ a slab with freed slots            (recycled.hpp)
//                                      ├─ the slab that its tickets name     (tickets.hpp)
//                                      └─ every descriptor, then null        (gate.hpp, scan.hpp)
//
//   pages:  | slab | slab | slab | ...  free  ... | run         | span    | run   |
//
// Metadata lies apart from the pages, and zeroed metadata is an empty heap. A slab whose slots are
// all free becomes free pages again, for any class or run. A thread only ever waits for threads
// that are running inside the allocator, and that need nothing from outside it to finish.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/detail/heap/gate.hpp>
#include <ptxrt/detail/heap/search.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib::heap {

/// Gives slots to some of the lanes that wait. Returns false if the hints show none.
PTXRT_DEVICE_INLINE bool allocate_slots(const abi::heap_state &heap, const uint32_t &size_class,
                                        const lane_mask &group, lane_mask waiting,
                                        uint32_t &next_page, char *&block) {
  claim claimed;
  if (is_first_lane(group)) {
    claimed = find_slots(heap, size_class, count_bits(waiting), next_page);
  }
  claimed = read_first_lane(group, claimed);
  if (claimed.count() == 0) {
    return false;
  }
  const uint32_t turn = lane_rank(ballot(group, block == nullptr));
  uint32_t slot = claimed.first() + turn;
  if (claimed.is(claim::freed)) {
    // Order the other lanes after the leader, or they could see the bitmap of an earlier slab.
    syncwarp(group);
    slot = take_freed_slots(heap, claimed, no_hoist(size_class), group, turn);
  }
  if (block == nullptr && turn < claimed.count()) {
    block = page_address(heap, claimed.page) + slot * heap.slot_size(no_hoist(size_class));
  }
  return true;
}

PTXRT_DEVICE_INLINE char *allocate_run(const abi::heap_state &heap, const run_request &run,
                                       uint32_t skip) {
  const uint32_t first = claim_run(heap, run, skip);
  if (first == no_page) {
    return nullptr;
  }
  describe_run(heap, first, run.pages);
  return page_address(heap, first);
}

/// Gives a block to each lane of the group that has none. Returns whether some lane got none
/// because there is no room. Lanes that have their block stay, to share the searches.
PTXRT_DEVICE_INLINE bool serve_group(const abi::heap_state &heap, const request &wanted,
                                     const lane_mask &group, char *&block) {
  uint32_t found = no_page;
  uint32_t admitted = 0; // The blocks that the group has asked for at the gate.
  back_off pause;
  spill(found, admitted, pause);
  for (;;) {
    const lane_mask waiting = ballot(group, block == nullptr);
    if (waiting == 0) {
      found = pages_free;
      break;
    }
    if (wanted.size_class != 0 &&
        allocate_slots(heap, wanted.size_class, group, waiting, found, block)) {
      continue;
    }
    uint32_t skip = 0;
    const bool enters = admitted == 0;
    if (enters) {
      admitted = count_bits(ballot(group, block == nullptr));
      skip = is_first_lane(group) ? enter_gate(heap, wanted, admitted) : 0;
      skip = read_first_lane(group, skip);
      if (skip >= gave_up) {
        return skip == no_room;
      }
    }
    if (!enters || wanted.size_class != 0) {
      found = scan_heap(heap, wanted, group);
      if (found >= gave_up) {
        break;
      }
      if (found == pages_free) {
        found = no_page;
        pause.wait();
      }
    }
    if (wanted.size_class == 0 && block == nullptr) {
      block = allocate_run(heap, wanted.run, skip + lane_rank(group) * wanted.run.pages);
    }
  }
  if (admitted != 0 && is_first_lane(group)) {
    leave_gate(heap, wanted, admitted);
  }
  return found == no_room;
}

/// `size` is not zero, and is a multiple of `alignment` unless that is 16 or less.
PTXRT_DEVICE_INLINE void *allocate(const abi::heap_state &heap, size_t size, size_t alignment) {
  annotate::heap(heap.pages);
  // Rounding a multiple of a power of two up to its class leaves it a multiple, so slots align.
  uint32_t best_class = heap.class_for(size);
  if (abi::is_span(best_class) && has_old_allocator(heap)) {
    best_class = heap.page_class_for(static_cast<uint32_t>(size));
  }
  const uint64_t last_page = (size - 1) >> heap.page_shift;
  uint32_t pages = last_page < heap.page_count ? static_cast<uint32_t>(last_page) + 1 : 0;
  const auto page_mask = static_cast<uint32_t>((alignment - 1) >> heap.page_shift);
  lane_mask group = match_any(active_mask(), join_words(page_mask, pages << 8 | best_class));
  if (pages == 0) {
    return nullptr;
  }
  char *block = nullptr;
  request wanted = {best_class, {pages, page_mask}};
  uint32_t tries = 0;
  spill(best_class, pages, group, block, wanted, tries);
  // With no room for a span, its blocks take one-page slabs or runs. Then null needs both to have
  // failed at once, so the span's failure must still hold when the other's is found.
#pragma unroll 1
  for (; tries < max_scans; ++tries) {
    wanted.size_class =
        tries % 2 != 0 ? heap.page_class_for(heap.slot_size(no_hoist(best_class))) : best_class;
    wanted.run.pages = wanted.size_class == 0 ? pages : abi::slab_pages(wanted.size_class);
    if (!serve_group(heap, wanted, group, block) || !abi::is_span(best_class) ||
        (tries % 2 != 0 && warp_all(group, is_known_full(*heap.search, no_hoist(best_class))))) {
      break;
    }
  }
  // One lane acquired a slot from its last owner for another, and a shuffle orders no memory.
  syncwarp(group);
  return annotate::allocated(block, size);
}

} // namespace ptxrt::devicelib::heap
