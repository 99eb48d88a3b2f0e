// The last search before an allocation fails. It trusts only the descriptors, and all lanes of the
// group share the reading. <ptxrt/detail/heap/epoch.hpp> says why its verdict holds.
#pragma once

#include <ptxrt/detail/heap/slab.hpp>

namespace ptxrt::devicelib::heap {

/// What a group of lanes asks for.
struct request {
  uint32_t size_class; ///< Zero for a run.
  run_request run;     ///< The pages of the run, or of a new slab.

  PTXRT_HOST_DEVICE constexpr bool is_one_page() const {
    return run.pages == 1 && run.page_mask == 0;
  }
};

// What a search may return in place of a page.
inline constexpr uint32_t no_room = no_page;
inline constexpr uint32_t gave_up = no_page - 1;    ///< Other threads keep taking the room first.
inline constexpr uint32_t pages_free = no_page - 2; ///< Or they are changing hands.

PTXRT_DEVICE_INLINE bool is_known_to_fail(const abi::heap_state &heap, const request &wanted) {
  return wanted.size_class != 0 ? is_known_full(*heap.search, wanted.size_class)
                                : is_run_known_to_fail(*heap.search, wanted.run.pages);
}

/// Flags a slab so that a later free in it ends the slot epoch, and returns its descriptor anew.
PTXRT_DEVICE_INLINE descriptor mark_scanned(const abi::heap_state &heap, uint32_t page,
                                            descriptor seen) {
  if (seen.is_slab() && !seen.is_scanned()) {
    seen = {atomic_or<relaxed, device, global>(&heap.descriptors[page], descriptor::scanned)};
  }
  return seen;
}

/// A slab of this class with room. Unless it is a span's, also an empty slab or an unowned page.
/// Each lane has four descriptors in flight, so a warp covers 128 pages at a time.
PTXRT_DEVICE_INLINE uint32_t scan_for_page(const abi::heap_state &heap, const uint32_t &size_class,
                                           const lane_mask &group) {
  uint32_t left = (heap.page_count + 3) / 4;
  uint32_t quad = read_first_lane(group, scale_hash(warp_hash(), left)) + lane_rank(group);
  spill(left, quad);
#pragma unroll 1
  for (; left != 0; left -= min(left, count_bits(group))) {
    uint32_t found = no_page;
    const uint32_t quads = (heap.page_count + 3) / 4;
    quad -= quad >= quads ? quads : 0;
    if (lane_rank(group) < left) {
      // The descriptors are padded to 128 bytes.
      const word_vector<uint64_t> low = load_vector(&heap.descriptors[quad * 4]);
      const word_vector<uint64_t> high = load_vector(&heap.descriptors[quad * 4 + 2]);
      descriptor seen[] = {{low.words[0]}, {low.words[1]}, {high.words[0]}, {high.words[1]}};
#pragma unroll
      for (uint32_t index = 0; index < 4; ++index) {
        seen[index] = mark_scanned(heap, quad * 4 + index, seen[index]);
      }
#pragma unroll 1
      for (uint32_t page = quad * 4; page < min(quad * 4 + 4, heap.page_count); ++page) {
        const descriptor each = seen[0];
        const bool takes_any = !abi::is_span(size_class);
        if (each.is_slab() ? each.has_room(heap, no_hoist(size_class)) ||
                                 (takes_any && each.is_empty_slab(heap))
                           : takes_any && each.kind() == descriptor::unowned) {
          found = page;
        }
        seen[0] = seen[1];
        seen[1] = seen[2];
        seen[2] = seen[3];
      }
    }
    if (const lane_mask finders = ballot(group, found != no_page); finders != 0) {
      return shuffle(group, found, first_lane(finders));
    }
    quad += count_bits(group);
  }
  return no_page;
}

/// Looks for a run that ends in this lane's share of the heap. Returns `pages_free`, an empty slab
/// that is in the way, or `no_room`. Each place is read from its lowest page up, because an owner
/// there rules out all the places that overlap it.
PTXRT_DEVICE_INLINE uint32_t scan_for_run(const abi::heap_state &heap, run_request run,
                                          lane_mask group) {
  const uint32_t floor = heap.page_count * lane_rank(group) / count_bits(group);
  uint32_t top = heap.page_count * (lane_rank(group) + 1) / count_bits(group);
#pragma unroll 1
  while (top > floor) {
    uint32_t page = run_below(heap, run, top);
    if (page == no_page) {
      break;
    }
#pragma unroll 1
    for (top = page + run.pages;; ++page) {
      if (page >= top) {
        return pages_free;
      }
      if (page % 32 == 0 && run.pages >= 32 && load_relaxed(&heap.used_pages[page / 32]) == 0) {
        page += 31;
        continue;
      }
      uint32_t owner = page;
      descriptor seen = read_descriptor(heap, page);
      if (seen.kind() == descriptor::span_tail) {
        owner -= seen.pages();
        seen = read_descriptor(heap, owner);
      }
      // A slab that has no fresh slots needs no flag: it retires by itself, and so ends the epoch.
      if (seen.is_slab() && seen.fresh_slots(heap) != 0) {
        seen = mark_scanned(heap, owner, seen);
      }
      if (seen.is_empty_slab(heap)) {
        return owner;
      }
      if (seen.kind() != descriptor::unowned) {
        // If the span has gone since its tail was read, the epoch has ended.
        top = owner;
        break;
      }
    }
  }
  return no_room;
}

/// After a scan that found nothing, returns whether its epochs have lasted, and if so caches that.
PTXRT_DEVICE_INLINE bool confirm_failure(const abi::heap_state &heap, const request &wanted,
                                         const uint32_t &page_epoch, const uint32_t &slot_epoch) {
  abi::class_search_state &state = heap.search->classes[no_hoist(wanted.size_class)];
  if (!is_same_epoch(&heap.search->page_epoch, page_epoch) ||
      load_relaxed(&state.slot_epoch) != slot_epoch) {
    return false;
  }
  if (wanted.size_class != 0) {
    store_relaxed(&state.failed_epochs, join_words(page_epoch, slot_epoch));
  } else if (wanted.run.page_mask == 0) {
    // The failure of an aligned run is not cached: an unaligned one of its size might fit.
    store_relaxed(&heap.search->failed_run, join_words(page_epoch, wanted.run.pages));
  }
  return true;
}

/// Returns a slab of the wanted class that has room, or one of the three results above. It retires
/// the empty slabs that are in the way, and caches a failure.
PTXRT_DEVICE_INLINE uint32_t scan_heap(const abi::heap_state &heap, const request &wanted,
                                       const lane_mask &group) {
  uint32_t scans = 0;
  uint32_t page_epoch = 0;
  uint32_t slot_epoch = 0;
  spill(scans, page_epoch, slot_epoch);
#pragma unroll 1
  for (; scans < max_scans; ++scans) {
    page_epoch = 0;
    if (is_first_lane(group) && !is_known_to_fail(heap, wanted)) {
      page_epoch = begin_epoch(&heap.search->page_epoch);
      slot_epoch = begin_epoch(&heap.search->classes[no_hoist(wanted.size_class)].slot_epoch);
    }
    if (!warp_any(group, page_epoch != 0)) {
      return no_room;
    }
    // The leader's fences order the other lanes' loads only through these two syncs.
    syncwarp(group);
    // Pages come first, or a span that is being opened could slip between the two scans.
    uint32_t page = wanted.is_one_page() ? no_room : scan_for_run(heap, wanted.run, group);
    if (!warp_any(group, page != no_room) && (wanted.is_one_page() || wanted.size_class != 0)) {
      page = scan_for_page(heap, wanted.size_class, group);
      if (page != no_page &&
          read_first_lane(group, read_descriptor(heap, page).kind()) == wanted.size_class &&
          wanted.size_class != 0) {
        return page;
      }
      page = is_first_lane(group) ? page : no_room;
    }
    if (page < heap.page_count) {
      retire_if_empty(heap, page, read_descriptor(heap, page));
    }
    if (warp_any(group, page != no_room)) {
      return pages_free;
    }
    syncwarp(group);
    if (warp_any(group,
                 is_first_lane(group) && confirm_failure(heap, wanted, page_epoch, slot_epoch))) {
      return no_room;
    }
  }
  return gave_up;
}

} // namespace ptxrt::devicelib::heap
