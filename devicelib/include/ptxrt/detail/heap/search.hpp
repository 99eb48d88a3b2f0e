// Finds a slab with room, trying the cheapest source first: the hinted slab, a slab with freed
// slots, a free page, and last every descriptor.
#pragma once

#include <ptxrt/detail/abi/slab_hint.hpp>
#include <ptxrt/detail/heap/slab.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib::heap {

PTXRT_DEVICE_INLINE slab_hint read_hint(const abi::heap_state &heap, uint32_t index) {
  return {load_relaxed(heap.hints + index)};
}

/// A class starts with one open slab, and doubles them as demand shows. Until a warp's own hint is
/// in use, it shares a lower one.
PTXRT_DEVICE_INLINE uint32_t choose_hint(const abi::heap_state &heap, uint32_t size_class,
                                         slab_hint &seen) {
  const uint32_t first = size_class * heap.hints_per_class();
  uint32_t own = scale_hash(warp_hash(), heap.hints_per_class());
  seen = read_hint(heap, first + own);
  if (seen.word == 0) {
    own &= low_bits(read_hint(heap, first).refills() / slab_hint::refills_per_doubling);
    seen = read_hint(heap, first + own);
  }
  return first + own;
}

PTXRT_DEVICE_INLINE bool has_freed_slots(const abi::heap_state &heap, uint32_t page,
                                         uint32_t size_class) {
  const descriptor seen = read_descriptor(heap, page);
  return seen.kind() == size_class && seen.count() != 0;
}

/// A slab of this class with freed slots. Each call goes on where the last one stopped, for at
/// most `max_words`, so that a refill costs the same in a heap of any size. After a whole lap in
/// which nothing was freed, it costs one load.
PTXRT_DEVICE_INLINE uint32_t find_recycled(const abi::heap_state &heap, uint32_t size_class) {
  constexpr uint32_t max_words = 32;
  const uint64_t cursor = load_relaxed(&heap.search->classes[size_class].recycled_cursor);
  uint32_t word = static_cast<uint32_t>(cursor);
  uint32_t left = cursor >> 32;
  uint32_t page = no_page;
  bool has_moved = false;
#pragma unroll 1
  for (const uint32_t stop = left - min(left, max_words); left != stop;) {
    uint32_t *summary = &recycled_words(heap, no_hoist(size_class))[word];
    const uint32_t bits = load_relaxed(summary);
    if (bits == 0) {
      word = word + 1 == heap.page_words() ? 0 : word + 1;
      --left;
      has_moved = true;
      continue;
    }
    const uint32_t bit = next_bit(bits, warp_hash() >> 27);
    if (has_freed_slots(heap, word * 32 + bit, size_class)) {
      page = word * 32 + bit;
      break;
    }
    atomic_and<acq_rel, device, global>(summary, ~(1U << bit));
    // A slot that was freed just now would otherwise go unnoticed until the heap is full.
    if (has_freed_slots(heap, word * 32 + bit, size_class)) {
      atomic_or<relaxed, device, global>(summary, 1U << bit);
    }
  }
  if (has_moved) {
    store_relaxed(&heap.search->classes[no_hoist(size_class)].recycled_cursor,
                  join_words(left, word));
  }
  return page;
}

PTXRT_DEVICE_INLINE claim open_slab(const abi::heap_state &heap, uint32_t free_page,
                                    uint32_t size_class, uint32_t wanted) {
  const uint32_t page = claim_page(heap, free_page);
  if (page == no_page) {
    return {};
  }
  atomic_store<release, device, global>(&heap.descriptors[page],
                                        descriptor::slab(no_hoist(size_class), wanted).word);
  return claim::of(page, 0, min(wanted, heap.capacity(no_hoist(size_class))));
}

/// The last search before an allocation fails, so it trusts only the descriptors. Returns a slab of
/// this class with room, an empty slab of any class, or an unowned page.
PTXRT_DEVICE_INLINE uint32_t scan_all_pages(const abi::heap_state &heap, uint32_t size_class) {
#pragma unroll 1
  for (uint32_t scans = 0; scans < max_scans; ++scans) {
    const uint32_t page_epoch = begin_epoch(&heap.search->page_epoch);
    const uint32_t slot_epoch = begin_epoch(&heap.search->classes[no_hoist(size_class)].slot_epoch);
    uint32_t page = scale_hash(warp_hash(), heap.page_count);
#pragma unroll 1
    for (uint32_t left = heap.page_count; left != 0; --left) {
      const descriptor seen = scan_descriptor(heap, page);
      if (seen.kind() == descriptor::unowned || seen.is_empty_slab(heap) ||
          seen.has_room(heap, size_class)) {
        return page;
      }
      page = page + 1 == heap.page_count ? 0 : page + 1;
    }
    abi::class_search_state &state = heap.search->classes[no_hoist(size_class)];
    if (is_same_epoch(&heap.search->page_epoch, page_epoch) &&
        load_relaxed(&state.slot_epoch) == slot_epoch) {
      store_relaxed(&state.failed_epochs, join_words(page_epoch, slot_epoch));
      break;
    }
  }
  return no_page;
}

/// Opens a slab for the hint at `index`, unless another thread has moved or locked it since.
PTXRT_DEVICE_INLINE claim open_for_hint(const abi::heap_state &heap, uint32_t index, slab_hint seen,
                                        uint32_t free_page, uint32_t size_class, uint32_t wanted) {
  // A slab that one group fills is of no use to others, so it needs no hint and no lock.
  const bool is_shared = wanted < heap.capacity(size_class);
  if (is_shared &&
      atomic_cas<relaxed, device, global>(heap.hints + no_hoist(index), seen.word,
                                          seen.word | slab_hint::opening) != seen.word) {
    return {};
  }
  const claim taken = open_slab(heap, free_page, size_class, wanted);
  if (is_shared) {
    store_relaxed(heap.hints + no_hoist(index),
                  seen.moved_to(taken.count() == 0 ? seen.page() : taken.page));
  }
  return taken;
}

/// Claims between one and `wanted` slots, or none if the heap has no room for this class.
PTXRT_DEVICE_INLINE claim find_slots(const abi::heap_state &heap, uint32_t size_class,
                                     uint32_t wanted) {
  for (back_off pause;;) {
    size_class = no_hoist(size_class);
    wanted = no_hoist(wanted);
    slab_hint seen = {0};
    const uint32_t index = choose_hint(heap, size_class, seen);
    const claim taken = take_slots(heap, seen.page(), size_class, wanted);
    if (taken.is(claim::wrong_class)) {
      release_wrong_class(heap, taken);
      continue;
    }
    if (taken.count() != 0 || is_known_full(*heap.search, size_class)) {
      return taken;
    }
    if (seen.is_opening()) {
      pause.wait();
      continue;
    }
    uint32_t page = find_recycled(heap, size_class);
    if (const uint32_t free_page =
            page == no_page ? find_free_page(heap, heap.hints_per_class()) : no_page;
        free_page != no_page) {
      const claim opened = open_for_hint(heap, index, seen, free_page, size_class, wanted);
      if (opened.count() != 0) {
        return opened;
      }
      continue;
    }
    page = page == no_page ? scan_all_pages(heap, size_class) : page;
    if (page == no_page) {
      return {};
    }
    atomic_cas<relaxed, device, global>(heap.hints + no_hoist(index), seen.word,
                                        seen.moved_to(page));
    if (const descriptor found = read_descriptor(heap, page); found.kind() == descriptor::unowned) {
      pause.wait();
    } else if (found.kind() != size_class) {
      retire_if_empty(heap, page, found);
    }
  }
}

} // namespace ptxrt::devicelib::heap
