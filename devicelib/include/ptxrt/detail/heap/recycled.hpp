// Each class's list of slabs that have freed slots and no fresh ones. It is a bitmap, and only a
// hint: the last search before a null reads the descriptors.
#pragma once

#include <ptxrt/detail/heap/pages.hpp>

namespace ptxrt::devicelib::heap {

PTXRT_DEVICE_INLINE uint32_t *recycled_word(const abi::heap_state &heap, uint32_t size_class,
                                            uint32_t word) {
  return heap.recycled + (size_class * heap.page_words() + word);
}

PTXRT_DEVICE_INLINE void list_slab(const abi::heap_state &heap, uint32_t page,
                                   uint32_t size_class) {
  atomic_or<relaxed, device, global>(recycled_word(heap, size_class, page / 32), 1U << page % 32);
  store_relaxed(&heap.search->classes[size_class].recycled_cursor,
                join_words(heap.page_words(), page / 32));
  if (uint32_t *end = &heap.search->recycled_end[size_class]; load_relaxed(end) <= page / 32) {
    atomic_max<relaxed, device, global>(end, page / 32 + 1);
  }
}

template <order Order>
PTXRT_DEVICE_INLINE void unlist_slab(const abi::heap_state &heap, uint32_t page,
                                     uint32_t size_class) {
  atomic_and<Order, device, global>(recycled_word(heap, size_class, page / 32), ~(1U << page % 32));
}

PTXRT_DEVICE_INLINE bool has_freed_slots(const abi::heap_state &heap, uint32_t page,
                                         uint32_t size_class) {
  const descriptor seen = read_descriptor(heap, page);
  return seen.kind() == size_class && seen.count() != 0;
}

/// A slab of this class with freed slots. It first tries words at random, which spreads a crowd of
/// warps over all such slabs. Then it goes on where the last call stopped, for at most `max_words`,
/// so that it costs the same in a heap of any size. `cursor` is the class's `recycled_cursor`.
PTXRT_DEVICE_INLINE uint32_t find_recycled(const abi::heap_state &heap, const uint32_t &size_class,
                                           uint64_t cursor) {
  constexpr uint32_t random_words = 3;
  constexpr uint32_t max_words = 32;
  uint32_t next = static_cast<uint32_t>(cursor);
  uint32_t left = cursor >> 32;
  uint32_t page = no_page;
  uint32_t misses = 0;
  spill(next, left, misses);
#pragma unroll 1
  while (left != 0 && misses < max_words) {
    const uint32_t hash = retry_hash();
    const uint32_t word =
        misses < random_words
            ? scale_hash(hash, load_relaxed(&heap.search->recycled_end[size_class]))
            : next;
    const uint32_t bits = load_relaxed(recycled_word(heap, size_class, word));
    // The first try is for one page, or a word with few slabs would get a whole word's share.
    if ((misses == 0 ? bits & 1U << (hash >> 8) % 32 : bits) == 0) {
      if (misses++ >= random_words) {
        next = next + 1 == heap.page_words() ? 0 : next + 1;
        --left;
      }
      continue;
    }
    const uint32_t listed =
        word * 32 + nth_bit(bits, scale_hash(retry_hash() << 12, count_bits(bits)));
    if (has_freed_slots(heap, listed, size_class)) {
      page = listed;
      break;
    }
    unlist_slab<acq_rel>(heap, listed, size_class);
    // A slot that was freed just now would otherwise go unnoticed until the heap is full.
    if (has_freed_slots(heap, listed, size_class)) {
      atomic_or<relaxed, device, global>(recycled_word(heap, size_class, word), 1U << listed % 32);
    }
  }
  if (misses > random_words) {
    store_relaxed(&heap.search->classes[no_hoist(size_class)].recycled_cursor,
                  join_words(left, next));
  }
  return page;
}

} // namespace ptxrt::devicelib::heap
