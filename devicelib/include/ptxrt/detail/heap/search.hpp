// The leader's search for slots, by hints alone: a slab with freed slots, or else fresh ones.
#pragma once

#include <ptxrt/detail/heap/tickets.hpp>

namespace ptxrt::devicelib::heap {

/// After this many claims that others beat it to, a warp takes fresh slots if pages are left.
inline constexpr uint32_t max_recycled_tries = 3;

/// Claims between one and `wanted` slots, or none if the hints show no room for this class.
/// `next_page` is a slab to try first, or none. It gets the one for the group's next call.
PTXRT_DEVICE_INLINE claim find_slots(const abi::heap_state &heap, const uint32_t &size_class,
                                     uint32_t wanted, uint32_t &next_page) {
  uint32_t page = next_page;
  next_page = no_page;
  uint32_t tries = 0;
  spill(tries, wanted);
  for (;; ++tries, page = no_page) {
    if (page == no_page) {
      // These come before any branch, so that they share one round trip.
      abi::class_search_state &state = heap.search->classes[size_class];
      const uint64_t cursor = load_relaxed(&state.recycled_cursor);
      const uint32_t shard_mask = load_relaxed(&state.shard_mask);
      if (is_known_full(*heap.search, size_class)) {
        return {};
      }
      if (tries < max_recycled_tries ||
          free_pages(heap, load_relaxed(&heap.search->low_water)) == 0) {
        page = find_recycled(heap, size_class, cursor);
      }
      if (page == no_page) {
        // A span retires as soon as it is empty, so its tickets are often stale.
        const bool verifies = tries != 0 || abi::is_span(size_class);
        const claim opened = draw_tickets(heap, size_class, wanted, shard_mask, verifies, page);
        if (opened.count() != 0 || page == no_page) {
          next_page = page;
          return opened;
        }
      }
    }
    const claim taken = take_slots(heap, page, size_class, wanted);
    if (taken.is(claim::wrong_class)) {
      release_wrong_class(heap, taken);
    } else if (taken.count() != 0) {
      return taken;
    }
    retire_if_empty(heap, page, read_descriptor(heap, no_hoist(page)));
  }
}

} // namespace ptxrt::devicelib::heap
