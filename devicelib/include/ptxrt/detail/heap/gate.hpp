// Limits how many threads compete for the heap's last room.
//
// If every thread that wants a block raced for each one that is freed, the work would be quadratic.
// So a group passes a gate before it looks for a run, or scans for a slab. The gate admits requests
// of one size until together they want the whole heap. The others wait outside. They enter if the
// admitted finish first, and give up if memory is freed first: that goes to those inside.
#pragma once

#include <ptxrt/detail/heap/scan.hpp>

namespace ptxrt::devicelib::heap {

PTXRT_DEVICE_INLINE uint64_t *demand_at_gate(const abi::heap_state &heap, const request &wanted) {
  const uint32_t size_class = no_hoist(wanted.size_class);
  return &heap.search->demand[size_class != 0 ? size_class
                                              : abi::class_count + highest_bit(wanted.run.pages)];
}

PTXRT_DEVICE_INLINE uint64_t bytes_of(const abi::heap_state &heap, const request &wanted,
                                      uint32_t blocks) {
  const uint32_t size_class = no_hoist(wanted.size_class);
  return size_class != 0 ? uint64_t{heap.slot_size(size_class)} * blocks
                         : uint64_t{wanted.run.pages * blocks} << heap.page_shift;
}

PTXRT_DEVICE_INLINE void leave_gate(const abi::heap_state &heap, const request &wanted,
                                    uint32_t blocks) {
  atomic_sub<relaxed, device, global>(demand_at_gate(heap, wanted), bytes_of(heap, wanted, blocks));
}

/// Returns how many pages those who were admitted earlier want, or else `no_room` or `gave_up`.
PTXRT_DEVICE_INLINE uint32_t enter_gate(const abi::heap_state &heap, const request &wanted,
                                        const uint32_t &blocks) {
  uint32_t first_epochs = 0;
  for (back_off pause; !is_known_to_fail(heap, wanted); pause.wait()) {
    if (load_relaxed(demand_at_gate(heap, wanted)) < heap.page_bytes()) {
      const uint64_t ahead = atomic_add<relaxed, device, global>(demand_at_gate(heap, wanted),
                                                                 bytes_of(heap, wanted, blocks));
      if (ahead < heap.page_bytes()) {
        return static_cast<uint32_t>(ahead >> heap.page_shift);
      }
      leave_gate(heap, wanted, blocks);
    }
    // The sum of two odd epochs, with its lowest bit set so that it is never zero.
    const uint32_t epochs =
        watch_epoch(&heap.search->page_epoch) +
        watch_epoch(&heap.search->classes[no_hoist(wanted.size_class)].slot_epoch) + 1;
    if (first_epochs != 0 && epochs != first_epochs) {
      return gave_up;
    }
    first_epochs = epochs;
  }
  return no_room;
}

} // namespace ptxrt::devicelib::heap
