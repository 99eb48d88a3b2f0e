// Keeps freed blocks from reuse for a while, so that a stale pointer still leads to a freed one.
// It never makes an allocation fail: while a thread is out of memory, it is emptied and bypassed.
#pragma once

#include "live_blocks.hpp"
#include <ptxrt/detail/heap/allocate.hpp>
#include <ptxrt/detail/heap/release.hpp>

namespace ptxrt::devicelib::checked {

inline constexpr uint64_t one_oom_thread = uint64_t{1} << 32;

PTXRT_DEVICE_INLINE uint64_t *quarantine_counts() {
  return &ptxrt_state.diagnostics.counters->quarantine_counts;
}

/// Returns a freed block to the allocator.
PTXRT_DEVICE __attribute__((noinline)) inline void recycle(char *block) {
  // Annotate the header as allocated and then freed, so that its bytes end up uninitialised.
  annotate::allocated(header_of(block), sizeof(abi::block_header));
  const abi::block_header header = *header_of(block);
  annotate::freed(header_of(block));
  if (header.checksum != header.checksum_at(reinterpret_cast<uint64_t>(block))) {
    report_fault(abi::heap_fault::corrupt_in_quarantine, block, nullptr, 0);
  }
  heap::release(annotate::allocated(block - (uint64_t{1} << header.prefix_shift), 0));
}

/// Puts `block`, which may be null, in one entry of the quarantine, and recycles what was there.
PTXRT_DEVICE_INLINE void replace_entry(uint32_t index, char *block) {
  if (const uint64_t old = atomic_exchange<acq_rel, device, global>(
          &ptxrt_state.diagnostics.counters->quarantine[index], reinterpret_cast<uint64_t>(block));
      old != 0) {
    recycle(reinterpret_cast<char *>(old));
    atomic_sub<release, device, global>(quarantine_counts(), 1);
  }
}

PTXRT_DEVICE_INLINE void quarantine(char *block) {
  // Load before adding, or a stream of frees could keep the count of blocks above zero for ever.
  if (load_relaxed(quarantine_counts()) >= one_oom_thread) {
    recycle(block);
  } else if (atomic_add<relaxed, device, global>(quarantine_counts(), 1) >= one_oom_thread) {
    recycle(block);
    atomic_sub<release, device, global>(quarantine_counts(), 1);
  } else {
    uint32_t *cursor = &ptxrt_state.diagnostics.counters->quarantine_cursor;
    replace_entry(atomic_add<relaxed, device, global>(cursor, 1) % abi::quarantine_length, block);
  }
}

/// Returns once no block is in quarantine, or on its way in or out.
PTXRT_DEVICE_INLINE void empty_quarantine() {
  for (back_off pause;
       atomic_load<acquire, device, global>(quarantine_counts()) % one_oom_thread != 0;
       pause.wait()) {
#pragma unroll 1
    for (uint32_t index = 0; index < abi::quarantine_length; ++index) {
      if (load_relaxed(&ptxrt_state.diagnostics.counters->quarantine[index]) != 0) {
        replace_entry(index, nullptr);
      }
    }
  }
}

PTXRT_DEVICE __attribute__((noinline)) inline char *allocate_raw(uint64_t size,
                                                                 uint64_t alignment) {
  return static_cast<char *>(heap::allocate(attached_heap(), size, alignment));
}

/// Memory from the allocator, or null if it has no room even with all that is in quarantine.
PTXRT_DEVICE_INLINE char *allocate_or_drain(uint64_t size, uint64_t alignment) {
  char *start = allocate_raw(size, alignment);
  if (start == nullptr) {
    atomic_add<relaxed, device, global>(quarantine_counts(), one_oom_thread);
    empty_quarantine();
    start = allocate_raw(size, alignment);
    atomic_sub<relaxed, device, global>(quarantine_counts(), one_oom_thread);
  }
  return start;
}

} // namespace ptxrt::devicelib::checked
