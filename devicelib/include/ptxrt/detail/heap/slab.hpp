// One slab: a page, or a span of pages, of equal slots.
//
// A claim adds to the descriptor's cursor, which hands out the fresh slots. A freed slot sets its
// bit and is then counted. Once the fresh slots are gone, the same add queues for the freed ones:
// it returns their count, and what the claims before it want of them. A second add then settles the
// claim, and the claimer clears as many bits as it took from the count. So no claim is ever retried
// because of another.
#pragma once

#include <ptxrt/detail/heap/recycled.hpp>
#include <ptxrt/detail/heap/run.hpp>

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

/// Release 0.1's allocator knows nothing of pending claims, and leaves the cursor past the
/// capacity.
PTXRT_DEVICE_INLINE bool has_old_allocator(const abi::heap_state &heap) {
  return heap.search->has_old_allocator != 0;
}

/// Opens a slab and takes its first `count` slots. Returns its page, or none if there is no room.
PTXRT_DEVICE_INLINE uint32_t open_slab(const abi::heap_state &heap, const uint32_t &size_class,
                                       const uint32_t &count, uint32_t slabs_to_skip) {
  const uint32_t pages = abi::slab_pages(size_class);
  const uint32_t page = pages == 1 ? claim_page(heap, slabs_to_skip)
                                   : claim_run(heap, {pages, 0}, slabs_to_skip * pages);
  if (page != no_page) {
#pragma unroll 1
    for (uint32_t tail = 1; tail < abi::slab_pages(size_class); ++tail) {
      store_relaxed(&heap.descriptors[page + tail],
                    descriptor::run(descriptor::span_tail, tail).word);
    }
    atomic_store<release, device, global>(&heap.descriptors[page],
                                          descriptor::slab(no_hoist(size_class), count).word);
  }
  return page;
}

/// Turns an empty slab back into free pages, unless someone takes a slot first.
PTXRT_DEVICE_INLINE void retire_if_empty(const abi::heap_state &heap, uint32_t page,
                                         descriptor slab) {
  for (;;) {
    if (!slab.is_empty_slab(heap) || (slab.pending(heap) != 0 && !has_old_allocator(heap))) {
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
  unlist_slab<relaxed>(heap, page, slab.kind());
  release_run(heap, page, abi::slab_pages(slab.kind()));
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

/// Lets searches find the new room. Returns the descriptor as the free left it.
PTXRT_DEVICE_INLINE descriptor publish_freed(const abi::heap_state &heap, uint32_t page,
                                             descriptor before, uint32_t bits) {
  const descriptor after = {before.word + count_bits(bits) * descriptor::one_freed};
  // A slab with fresh slots is listed by the thread that takes the last of them.
  if (before.count() == 0 && after.fresh_slots(heap) == 0 &&
      after.count() != after.capacity(heap)) {
    list_slab(heap, no_hoist(page), after.kind());
  }
  if (after.is_scanned()) {
    end_epoch(&heap.search->classes[after.kind()].slot_epoch);
  }
  return after;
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

/// Claims freed slots in the only way that release 0.1's allocator allows beside it.
PTXRT_DEVICE_INLINE claim swap_for_freed(const abi::heap_state &heap, uint32_t page,
                                         descriptor seen, uint32_t wanted) {
  const uint32_t count = min(wanted, seen.count());
  const uint64_t lowered = seen.word - count * descriptor::one_freed;
  const uint64_t found =
      atomic_cas<acquire, device, global>(&heap.descriptors[page], seen.word, lowered);
  return found == seen.word ? claim::of(page, seen.count() - count, count, claim::freed) : claim{};
}

/// Claims up to `wanted` slots, or none if the page is no slab of this class or has no room. A
/// claim that fails may have kept an empty slab from retiring, so the caller must retire it.
PTXRT_DEVICE_INLINE claim take_slots(const abi::heap_state &heap, uint32_t page,
                                     const uint32_t &size_class, const uint32_t &wanted) {
  const bool settles = !has_old_allocator(heap);
  if (!settles) {
    if (const descriptor seen = read_descriptor(heap, page);
        seen.kind() != size_class || seen.fresh_slots(heap) == 0) {
      return seen.kind() == size_class ? swap_for_freed(heap, page, seen, wanted) : claim{};
    }
  }
  const descriptor seen = {atomic_add<acquire, device, global>(&heap.descriptors[page], wanted)};
  if (!seen.is_slab()) {
    return {};
  }
  const uint32_t fresh = min(wanted, seen.fresh_slots(heap));
  const uint32_t unclaimed = seen.count() - min(seen.count(), seen.pending(heap));
  const uint32_t freed =
      settles && fresh == 0 && seen.kind() == size_class ? min(wanted, unclaimed) : 0;
  if (settles && fresh != wanted) {
    atomic_sub<relaxed, device, global>(&heap.descriptors[page], join_words(freed, wanted - fresh));
  }
  if (fresh == 0) {
    return claim::of(page, unclaimed - freed, freed, claim::freed);
  }
  if (fresh == seen.fresh_slots(heap) && seen.count() != 0) {
    list_slab(heap, no_hoist(page), seen.kind());
  }
  return claim::of(page, seen.cursor(), fresh, seen.kind() == size_class ? 0 : claim::wrong_class);
}

/// Turns a claim on freed slots into a slot for each lane whose `turn` is below `claimed.count()`.
/// Each lane searches a word of the bitmap, so a warp covers 1,024 slots in one round trip.
PTXRT_DEVICE_INLINE uint32_t take_freed_slots(const abi::heap_state &heap, claim claimed,
                                              uint32_t size_class, lane_mask group, uint32_t turn) {
  const uint32_t words = (heap.capacity(size_class) + 31) / 32;
  const uint32_t rank = lane_rank(group);
  // Concurrent claims have different values of `first()`. Each skips that many freed slots, so that
  // they go for different ones. A group that would need over four trips to count starts at random.
  const bool counts = words <= 4 * count_bits(group);
  uint32_t word = rank + (counts ? 0 : read_first_lane(group, scale_hash(retry_hash(), words)));
  uint32_t uncounted = counts ? words : 0;
  uint32_t skip = claimed.first();
  uint32_t slot = 0;
  spill(uncounted, skip, slot, turn);
  for (uint32_t served = 0; served < claimed.count(); word += count_bits(group)) {
    word %= no_hoist(words);
    uint32_t *address = &freed_words(heap, no_hoist(claimed.page))[word];
    uint32_t bits = rank < words ? load_relaxed(address) : 0;
    const uint32_t so_far = warp_inclusive_scan(no_hoist(group), count_bits(bits));
    const uint32_t total = shuffle(group, so_far, last_lane(group));
    const uint32_t wanted = claimed.count() - served;
    uncounted -= min(uncounted, count_bits(group));
    // Where the count ends, a claim takes the highest slots that it sees.
    const uint32_t end = uncounted == 0 ? min(skip + wanted, total) : skip + wanted;
    skip -= uncounted == 0 ? 0 : min(skip, total);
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
      if (turn - served < count_bits(given)) {
        slot = first + nth_bit(given, turn - served);
      }
      served += count_bits(given);
    }
  }
  return slot;
}

} // namespace ptxrt::devicelib::heap
