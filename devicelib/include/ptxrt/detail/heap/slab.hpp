// One slab: a page of equal slots. Fresh slots are handed out by the descriptor's cursor. A freed
// slot sets its bit and is then counted; malloc subtracts from the count and then clears bits, so
// it always finds as many as it subtracted.
#pragma once

#include <ptxrt/detail/heap/pages.hpp>

namespace ptxrt::devicelib::heap {

/// Slots of one slab that the holder may hand out.
///
///    31           30      29       8 7     0
///   | freed | wrong_class |  first  | count |
struct claim {
  /// The claim is for any `count` of the slab's freed slots, and `first` says how many remained.
  static constexpr uint32_t freed = 1U << 31;
  /// The page changed class just before the add, so the slots have the wrong size.
  static constexpr uint32_t wrong_class = 1U << 30;

  uint32_t page = 0;
  uint32_t slots = 0;

  PTXRT_HOST_DEVICE static constexpr claim of(uint32_t page, uint32_t first, uint32_t count,
                                              uint32_t flags = 0) {
    return {page, flags | first << 8 | count};
  }
  PTXRT_HOST_DEVICE constexpr uint32_t first() const { return slots % wrong_class >> 8; }
  PTXRT_HOST_DEVICE constexpr uint32_t count() const { return slots & 0xFF; }
  PTXRT_HOST_DEVICE constexpr bool is(uint32_t flag) const { return (slots & flag) != 0; }
};

PTXRT_DEVICE_INLINE uint32_t *freed_words(const abi::heap_state &heap, uint32_t page) {
  return heap.freed_slots + uint64_t{page} * heap.slot_words();
}

PTXRT_DEVICE_INLINE uint32_t *recycled_words(const abi::heap_state &heap, uint32_t size_class) {
  return heap.recycled + uint64_t{size_class} * heap.page_words();
}

/// Turns an empty slab back into a free page, unless someone takes a slot first.
PTXRT_DEVICE_INLINE void retire_if_empty(const abi::heap_state &heap, uint32_t page,
                                         descriptor slab) {
  for (;;) {
    if (!slab.is_empty_slab(heap)) {
      return;
    }
    const uint64_t found =
        atomic_cas<acquire, device, global>(&heap.descriptors[no_hoist(page)], slab.word, 0);
    if (found == slab.word) {
      break;
    }
    slab = {found};
  }
  uint32_t *words = freed_words(heap, no_hoist(page));
#pragma unroll 1
  for (uint32_t left = (slab.count() + 31) / 32; left != 0; --left) {
    store_relaxed(&words[no_hoist(left) - 1], 0U);
  }
  page = no_hoist(page);
  release_pages(heap, page, page + 1);
}

/// Reads a descriptor for a scan, and flags a slab so that a later free in it ends the slot epoch.
PTXRT_DEVICE_INLINE descriptor scan_descriptor(const abi::heap_state &heap, uint32_t page) {
  const descriptor seen = read_descriptor(heap, page);
  if (!seen.is_slab() || seen.is_scanned()) {
    return seen;
  }
  return {atomic_or<relaxed, device, global>(&heap.descriptors[page], descriptor::scanned) |
          descriptor::scanned};
}

// Freeing the slots that `bits` names in one word of a slab's bitmap takes these three steps.

/// Returns the word as it was.
PTXRT_DEVICE_INLINE uint32_t mark_freed(const abi::heap_state &heap, uint32_t page, uint32_t word,
                                        uint32_t bits) {
  return atomic_or<release, device, global>(&freed_words(heap, page)[word], bits);
}

/// Returns the descriptor as it was.
PTXRT_DEVICE_INLINE descriptor count_freed(const abi::heap_state &heap, uint32_t page,
                                           uint32_t bits) {
  return {atomic_add<release, device, global>(&heap.descriptors[page],
                                              count_bits(bits) * descriptor::one_freed)};
}

/// Lets searches find the new room, or retires the slab.
PTXRT_DEVICE_INLINE void publish_freed(const abi::heap_state &heap, uint32_t page,
                                       descriptor before, uint32_t bits) {
  const descriptor after = {before.word + count_bits(bits) * descriptor::one_freed};
  page = no_hoist(page);
  if (before.count() == 0 && after.count() != after.capacity(heap)) {
    atomic_or<relaxed, device, global>(&recycled_words(heap, after.kind())[page / 32],
                                       1U << page % 32);
    store_relaxed(&heap.search->classes[after.kind()].recycled_cursor,
                  join_words(heap.page_words(), page / 32));
  }
  if (after.is_scanned()) {
    end_epoch(&heap.search->classes[after.kind()].slot_epoch);
  }
  // A slab with fresh slots stays open, or a malloc and free in a loop would open one each time.
  if (after.is_scanned() || after.count() == after.capacity(heap)) {
    retire_if_empty(heap, page, after);
  }
}

PTXRT_DEVICE_INLINE void release_wrong_class(const abi::heap_state &heap, claim claimed) {
  const uint32_t last = claimed.first() + claimed.count();
#pragma unroll 1
  for (uint32_t slot = claimed.first(); slot < last; slot = (slot | 31) + 1) {
    const uint32_t page = no_hoist(claimed.page);
    const uint32_t bits = bits_from(slot, last);
    mark_freed(heap, page, slot / 32, bits);
    publish_freed(heap, page, count_freed(heap, page, bits), bits);
  }
}

/// Claims up to `wanted` slots, or none if the page is no slab of this class or has no room.
PTXRT_DEVICE_INLINE claim take_slots(const abi::heap_state &heap, uint32_t page,
                                     uint32_t size_class, uint32_t wanted) {
  for (descriptor seen = read_descriptor(heap, page); seen.kind() == size_class;) {
    if (seen.cursor() < heap.capacity(size_class)) {
      seen = {atomic_add<acquire, device, global>(&heap.descriptors[page], wanted)};
      const uint32_t count = seen.is_slab() ? min(wanted, seen.fresh_slots(heap)) : 0;
      if (count != 0) {
        return claim::of(page, seen.cursor(), count,
                         seen.kind() == size_class ? 0 : claim::wrong_class);
      }
      seen.word += wanted;
      continue;
    }
    const uint32_t count = min(wanted, seen.count());
    if (count == 0) {
      break;
    }
    const uint64_t found = atomic_cas<acquire, device, global>(
        &heap.descriptors[page], seen.word, seen.word - count * descriptor::one_freed);
    if (found == seen.word) {
      return claim::of(page, seen.count() - count, count, claim::freed);
    }
    seen = {found};
  }
  return {};
}

/// Turns a claim on freed slots into a slot for each of the group's first `claimed.count()` lanes.
/// Each lane searches a word of the bitmap, so a warp covers 1,024 slots in one round trip.
PTXRT_DEVICE_INLINE uint32_t take_freed_slots(const abi::heap_state &heap, claim claimed,
                                              uint32_t size_class, lane_mask group) {
  const uint32_t words = (heap.capacity(size_class) + 31) / 32;
  const uint32_t rank = lane_rank(group);
  const uint32_t start =
      words <= count_bits(group) ? 0 : read_first_lane(group, scale_hash(retry_hash(), words));
  uint32_t word = start + rank;
  uint32_t slot = 0;
  for (uint32_t served = 0; served < claimed.count(); word += count_bits(group)) {
    word %= no_hoist(words);
    uint32_t *address = &freed_words(heap, no_hoist(claimed.page))[word];
    uint32_t bits = rank < words ? load_relaxed(address) : 0;
    // Concurrent claims have different values of `first()`. Each skips that many freed slots, if it
    // sees enough, so that they go for different ones.
    const uint32_t so_far = warp_inclusive_scan(no_hoist(group), count_bits(bits));
    const uint32_t wanted = claimed.count() - served;
    const uint32_t end = min(claimed.first() + wanted, shuffle(group, so_far, last_lane(group)));
    const uint32_t below = so_far - count_bits(bits);
    bits = lowest_bits(bits, end - min(end, below)) &
           ~lowest_bits(bits, end - min(end, below + wanted));
    if (bits != 0) {
      bits &= atomic_and<acquire, device, global>(address, ~bits);
    }
#pragma unroll 1
    for (lane_mask sources = ballot(group, bits != 0); sources != 0; sources &= sources - 1) {
      const uint32_t given = shuffle(group, bits, first_lane(sources));
      const uint32_t first = shuffle(group, word, first_lane(sources)) * 32;
      if (rank - served < count_bits(given)) {
        slot = first + nth_bit(given, rank - served);
      }
      served += count_bits(given);
    }
  }
  return slot;
}

} // namespace ptxrt::devicelib::heap
