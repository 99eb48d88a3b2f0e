// Keeps freed blocks from reuse for a while, so that a stale pointer still leads to a freed one.
// It never causes a null: while a thread lacks room, it is emptied and takes nothing in.
#pragma once

#include "live_blocks.hpp"
#include <ptxrt/detail/heap/allocate.hpp>
#include <ptxrt/detail/heap/release.hpp>

namespace ptxrt::devicelib::checked {

inline constexpr uint64_t one_starving = uint64_t{1} << 32;

PTXRT_DEVICE_INLINE uint64_t *quarantine_counts() {
  return &ptxrt_state.diagnostics.counters->quarantine_counts;
}

/// Returns a freed block to the allocator.
PTXRT_DEVICE __attribute__((noinline)) inline void give_back(char *block) {
  // The header is a block for a moment, so that its bytes count as unwritten afterwards.
  annotate::allocated(header_of(block), sizeof(abi::block_header));
  const abi::block_header header = *header_of(block);
  annotate::freed(header_of(block));
  if (header.checksum != header.checksum_at(reinterpret_cast<uint64_t>(block))) {
    fail(abi::heap_fault::corrupt_in_quarantine, block, nullptr, 0);
  }
  heap::release(annotate::allocated(block - (uint64_t{1} << header.prefix_shift), 0));
}

/// Puts `block`, which may be null, in one place of the quarantine, and gives back what was there.
PTXRT_DEVICE_INLINE void displace(uint32_t place, char *block) {
  if (const uint64_t old = atomic_exchange<acq_rel, device, global>(
          &ptxrt_state.diagnostics.counters->quarantine[place], reinterpret_cast<uint64_t>(block));
      old != 0) {
    give_back(reinterpret_cast<char *>(old));
    atomic_sub<release, device, global>(quarantine_counts(), 1);
  }
}

PTXRT_DEVICE_INLINE void quarantine(char *block) {
  // The first look keeps a stream of frees from holding the count above zero for ever.
  if (load_relaxed(quarantine_counts()) >= one_starving) {
    give_back(block);
  } else if (atomic_add<relaxed, device, global>(quarantine_counts(), 1) >= one_starving) {
    give_back(block);
    atomic_sub<release, device, global>(quarantine_counts(), 1);
  } else {
    uint32_t *turn = &ptxrt_state.diagnostics.counters->quarantine_cursor;
    displace(atomic_add<relaxed, device, global>(turn, 1) % abi::quarantine_length, block);
  }
}

/// Returns once no block is in quarantine, or on its way in or out.
PTXRT_DEVICE_INLINE void empty_quarantine() {
  for (back_off pause;
       atomic_load<acquire, device, global>(quarantine_counts()) % one_starving != 0;
       pause.wait()) {
#pragma unroll 1
    for (uint32_t place = 0; place < abi::quarantine_length; ++place) {
      if (load_relaxed(&ptxrt_state.diagnostics.counters->quarantine[place]) != 0) {
        displace(place, nullptr);
      }
    }
  }
}

PTXRT_DEVICE __attribute__((noinline)) inline char *take(uint64_t size, uint64_t alignment) {
  return static_cast<char *>(heap::allocate(attached_heap(), size, alignment));
}

/// Memory from the allocator, or null if it has no room even with all that is in quarantine.
PTXRT_DEVICE_INLINE char *take_at_any_cost(uint64_t size, uint64_t alignment) {
  char *start = take(size, alignment);
  if (start == nullptr) {
    atomic_add<relaxed, device, global>(quarantine_counts(), one_starving);
    empty_quarantine();
    start = take(size, alignment);
    atomic_sub<relaxed, device, global>(quarantine_counts(), one_starving);
  }
  return start;
}

} // namespace ptxrt::devicelib::checked
