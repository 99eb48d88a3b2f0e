// Decides on null, and remembers the decision until memory is freed.
//
// One pass over the descriptors is no snapshot: memory can be freed behind it and taken ahead of
// it. So a pass runs within an epoch, which any free that could matter ends:
//
//   a pass                              a free
//   make the epoch odd                  change the descriptor
//   fence                               fence
//   read every descriptor               if the epoch is odd, add one
//   same epoch? record it, give null
//
// Either the pass sees the room, or the free sees the epoch. Pages have one epoch, and the slots of
// each class another. A pass marks each slab as watched, and slots that are freed elsewhere skip
// all this, so a heap that never filled pays only when it gives up pages.
#pragma once

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/detail/runtime/bits.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib::heap {

/// Null must come even if others never stop freeing memory and taking it first.
inline constexpr uint32_t max_passes = 256;

/// Returns the epoch, which is odd, and so never the zero of a verdict that was not yet given.
PTXRT_DEVICE_INLINE uint32_t begin_epoch(uint32_t *epoch) {
  uint32_t seen = load_relaxed(epoch);
  if (seen % 2 == 0) {
    seen = atomic_or<relaxed, device, global>(epoch, 1U) | 1;
  }
  fence<seq_cst, device>();
  return seen;
}

/// Call this after a pass.
PTXRT_DEVICE_INLINE bool has_lasted(uint32_t *epoch, uint32_t begun) {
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
  abi::class_search_state &own = search.classes[size_class];
  const uint64_t verdict = load_relaxed(&own.failed_epochs);
  return verdict != 0 &&
         verdict == join_words(load_relaxed(&search.page_epoch), load_relaxed(&own.slot_epoch));
}

PTXRT_DEVICE_INLINE bool is_known_too_long(abi::heap_search_state &search, uint32_t pages) {
  const uint64_t verdict = load_relaxed(&search.failed_run);
  return verdict != 0 && pages >= static_cast<uint32_t>(verdict) &&
         verdict >> 32 == load_relaxed(&search.page_epoch);
}

} // namespace ptxrt::devicelib::heap
