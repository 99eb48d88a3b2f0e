// Tells a crowd of warps, with one add each, which slabs have their fresh slots and who opens
// those.
//
//   tickets   | 0 ... capacity - 1 | capacity ...       | 2 * capacity ...
//   slab      | 0                  | 1                  | 2
//   ring      | its number + 1, and its page, at its number modulo the ring's length
//
// A group draws a ticket for each slot that it wants. The holder of a slab's first ticket opens it
// and writes its page to the ring, where the other holders wait for it. So a burst opens exactly
// the slabs that it needs, all at once, and no add on a descriptor is wasted.
//
// Tickets are only advice: a slot belongs to whoever claims it in the descriptor. A class starts
// with one sequence of tickets, and doubles these shards as demand shows, so a rare class takes one
// slab.
#pragma once

#include <ptxrt/detail/heap/slab.hpp>

namespace ptxrt::devicelib::heap {

struct ticket_entry {
  static constexpr uint32_t no_room = abi::max_page_count; ///< In place of a page.

  uint64_t word;

  PTXRT_HOST_DEVICE static constexpr ticket_entry of(uint64_t slab, uint32_t page) {
    return {(slab + 1) << 24 | min(page, no_room)};
  }
  /// All slabs below this number that share the entry have been published.
  PTXRT_HOST_DEVICE constexpr uint64_t end() const { return word >> 24; }
  PTXRT_HOST_DEVICE constexpr uint32_t page() const {
    return (word & no_room) == no_room ? no_page : static_cast<uint32_t>(word & no_room);
  }
};

class ticket_shard {
public:
  PTXRT_DEVICE_INLINE ticket_shard(const abi::heap_state &heap, uint32_t size_class, uint32_t shard)
      : entries_(heap.tickets().entries(shard)),
        start_(reinterpret_cast<uint64_t *>(heap.search + 1) +
               (size_class * heap.tickets().words() + heap.tickets().start_of(shard))) {}

  PTXRT_DEVICE_INLINE uint32_t entries() const { return entries_; }
  /// A group that fills a slab alone shares it with nobody. It draws from a counter of its own,
  /// just to learn how many others are opening slabs.
  PTXRT_DEVICE_INLINE uint64_t *counter(bool fills_slab) const {
    return start_ + (fills_slab ? 1 : 0);
  }
  PTXRT_DEVICE_INLINE uint64_t *entry(uint64_t slab) const {
    return start_ +
           (abi::ticket_layout::header_words + (static_cast<uint32_t>(slab) & (entries_ - 1)));
  }

  /// Returns the entry once it holds `slab`, or a later one that has replaced it.
  PTXRT_DEVICE_INLINE ticket_entry wait_for(uint64_t slab) const {
    for (back_off pause;; pause.wait()) {
      if (const ticket_entry seen = {load_relaxed(entry(slab))}; seen.end() > slab) {
        return seen;
      }
    }
  }

  /// Cancels the rest of a slab's tickets.
  PTXRT_DEVICE_INLINE void skip(uint64_t slab, uint32_t capacity) const {
    atomic_max<relaxed, device, global>(counter(false), (slab + 1) * capacity);
  }

private:
  uint32_t entries_;
  uint64_t *start_;
};

PTXRT_DEVICE_INLINE uint32_t shard_of(uint32_t shard_mask) {
  return warp_hash() >> 26 & shard_mask;
}

PTXRT_DEVICE_INLINE bool has_fresh_slots(const abi::heap_state &heap, uint32_t page,
                                         uint32_t size_class) {
  const descriptor seen = page == no_page ? descriptor{0} : read_descriptor(heap, page);
  return seen.kind() == size_class && seen.fresh_slots(heap) != 0;
}

/// Waits until the ring's entry for `slab` may be overwritten. In a crowd, it also gives the
/// holders of the earlier slab a moment to read theirs; one that misses it draws again.
PTXRT_DEVICE_INLINE void wait_for_entry(const abi::heap_state &heap, const ticket_shard &tickets,
                                        uint64_t slab, uint32_t size_class, bool is_crowded) {
  constexpr uint32_t max_waits = 12;
  if (slab < tickets.entries()) {
    return;
  }
  const uint32_t page = tickets.wait_for(slab - tickets.entries()).page();
  back_off pause;
#pragma unroll 1
  for (uint32_t left = is_crowded ? max_waits : 0;
       left != 0 && has_fresh_slots(heap, page, no_hoist(size_class)); --left) {
    pause.wait();
  }
}

/// Opens slab number `next`, takes its first `own` slots, and tells the other holders of its
/// tickets.
PTXRT_DEVICE_INLINE claim open_next(const abi::heap_state &heap, const ticket_shard &tickets,
                                    const uint32_t &size_class, const uint32_t &shard_mask,
                                    const uint64_t &next, const uint32_t &own,
                                    const bool &fills_slab) {
  constexpr uint32_t slabs_per_doubling = 4;
  const uint32_t capacity = heap.capacity(size_class);
  const auto later =
      static_cast<uint32_t>(load_relaxed(tickets.counter(fills_slab)) - next * capacity - 1) /
      capacity;
  if (!fills_slab) {
    wait_for_entry(heap, tickets, next, size_class, later != 0);
  }
  if (const uint32_t demanded = low_bits(static_cast<uint32_t>(next) / slabs_per_doubling) &
                                (heap.tickets().shards() - 1);
      demanded > shard_mask && !abi::is_span(size_class)) {
    store_relaxed(&heap.search->classes[no_hoist(size_class)].shard_mask, demanded);
  }
  // The threads that open slabs at the same moment skip different numbers of free ones.
  const uint32_t taken =
      open_slab(heap, size_class, own, later * (shard_mask + 1) + shard_of(shard_mask));
  if (!fills_slab) {
    store_relaxed(tickets.entry(next), ticket_entry::of(next, taken).word);
    if (taken == no_page) {
      tickets.skip(next, heap.capacity(no_hoist(size_class)));
    }
  }
  return claim::of(taken, 0, taken == no_page ? 0 : own);
}

/// Draws tickets for up to `wanted` slots. Returns those that it took in a slab that it opened.
/// `page` gets the slab in which the other tickets are good, or none if that found no room. If
/// `verifies` is set, that slab was seen to have fresh slots.
PTXRT_DEVICE_INLINE claim draw_tickets(const abi::heap_state &heap, const uint32_t &size_class,
                                       const uint32_t &wanted, uint32_t shard_mask, bool verifies,
                                       uint32_t &page) {
  ticket_shard tickets(heap, size_class, shard_of(shard_mask));
  spill(tickets, shard_mask, verifies);
  for (;;) {
    const uint32_t capacity = heap.capacity(no_hoist(size_class));
    const uint32_t count = min(wanted, capacity);
    bool fills_slab = count == capacity;
    const uint64_t first = atomic_add<relaxed, device, global>(tickets.counter(fills_slab), count);
    uint64_t slab = first / capacity;
    const auto position = static_cast<uint32_t>(first - slab * capacity);
    claim opened;
    page = no_page;
    if (position == 0 || position + count > capacity) {
      uint64_t next = position == 0 ? slab : slab + 1;
      uint32_t own = position == 0 ? count : position + count - capacity;
      bool opens_first = position == 0;
      spill(next, own, opens_first, fills_slab);
      opened = open_next(heap, tickets, size_class, shard_mask, next, own, fills_slab);
      if (opens_first) {
        return opened;
      }
      slab = next - 1;
    }
    const ticket_entry seen = tickets.wait_for(slab);
    if (seen.end() == slab + 1) {
      page = seen.page();
      if (!verifies || page == no_page || has_fresh_slots(heap, page, no_hoist(size_class))) {
        return opened;
      }
      // The slab was filled by threads with no ticket, or retired.
      tickets.skip(slab, heap.capacity(no_hoist(size_class)));
      page = no_page;
    }
    if (opened.count() != 0) {
      return opened;
    }
  }
}

} // namespace ptxrt::devicelib::heap
