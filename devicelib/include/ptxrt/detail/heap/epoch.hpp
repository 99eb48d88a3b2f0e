// Decides that an allocation fails, and caches that failure until memory is freed.
//
// One scan of the descriptors is no snapshot: memory can be freed behind it and taken ahead of it.
// So a scan runs within an epoch, which any free that could matter ends:
//
//   a scan                              a free
//   make the epoch odd                  change the descriptor
//   fence                               fence
//   read every descriptor               if the epoch is odd, add one
//   same epoch? record it, give null
//
// Either the scan sees the room, or the free sees the epoch. Pages have one epoch, and the slots of
// each class another. A scan sets `descriptor::scanned` on each slab, and a free in any other slab
// skips the epoch. So a heap that never filled pays only when it releases pages.
#pragma once

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/detail/bits.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib::heap {

/// An allocation must end, even if other threads keep freeing memory and taking it first.
inline constexpr uint32_t max_scans = 256;

/// Returns the epoch, which the next free will end. It is odd, so a cached failure is never zero,
/// which means that there is none.
PTXRT_DEVICE_INLINE uint32_t watch_epoch(uint32_t *epoch) {
  const uint32_t seen = load_relaxed(epoch);
  return seen % 2 != 0 ? seen : atomic_or<relaxed, device, global>(epoch, 1U) | 1;
}

/// Call this before a scan.
PTXRT_DEVICE_INLINE uint32_t begin_epoch(uint32_t *epoch) {
  const uint32_t seen = watch_epoch(epoch);
  fence<seq_cst, device>();
  return seen;
}

/// Call this after a scan.
PTXRT_DEVICE_INLINE bool is_same_epoch(uint32_t *epoch, uint32_t begun) {
  fence<seq_cst, device>();
  return load_relaxed(epoch) == begun;
}

/// Call this once a descriptor shows the new room.
PTXRT_DEVICE_INLINE void end_epoch(uint32_t *epoch) {
  fence<seq_cst, device>();
  if (const uint32_t seen = load_relaxed(epoch); seen % 2 != 0) {
    atomic_cas<relaxed, device, global>(epoch, seen, seen + 1);
  }
}

PTXRT_DEVICE_INLINE bool is_known_full(abi::heap_search_state &search, uint32_t size_class) {
  abi::class_search_state &state = search.classes[size_class];
  const uint64_t failure = load_relaxed(&state.failed_epochs);
  return failure != 0 &&
         failure == join_words(load_relaxed(&search.page_epoch), load_relaxed(&state.slot_epoch));
}

PTXRT_DEVICE_INLINE bool is_run_known_to_fail(abi::heap_search_state &search, uint32_t pages) {
  const uint64_t failure = load_relaxed(&search.failed_run);
  return failure != 0 && pages >= static_cast<uint32_t>(failure) &&
         failure >> 32 == load_relaxed(&search.page_epoch);
}

} // namespace ptxrt::devicelib::heap
