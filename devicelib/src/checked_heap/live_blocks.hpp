// Tells the start of a live block from any other pointer, and reports misuse. The map of starts
// lies outside the heap, so neither an overrun nor a user's bytes can forge one.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/detail/bits.hpp>
#include <ptxrt/detail/runtime/state.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib::checked {

PTXRT_DEVICE_INLINE uint64_t offset_in_heap(const char *pointer) {
  return reinterpret_cast<uint64_t>(pointer) - reinterpret_cast<uint64_t>(attached_heap().pages);
}

struct live_bit {
  uint32_t *word;
  uint32_t mask;
};

PTXRT_DEVICE_INLINE live_bit live_bit_of(const char *block) {
  const uint64_t granule = offset_in_heap(block) / abi::checked_granule;
  return {&ptxrt_state.diagnostics.live_blocks[granule / 32], 1U << granule % 32};
}

PTXRT_DEVICE_INLINE abi::thread_coordinates this_thread() {
  return {block_idx(0) | uint64_t{block_idx(1)} << 32 | uint64_t{block_idx(2)} << 48,
          thread_idx(0) | uint64_t{thread_idx(1)} << 16 | uint64_t{thread_idx(2)} << 32};
}

PTXRT_DEVICE_INLINE abi::block_header *header_of(char *block) {
  return reinterpret_cast<abi::block_header *>(block) - 1;
}

/// The size is zero if no intact header lies before `block`.
PTXRT_DEVICE_INLINE abi::block_header read_header(char *block) {
  annotate::copying(true);
  const abi::block_header header = *header_of(block);
  annotate::copying(false);
  return header.checksum == header.checksum_at(reinterpret_cast<uint64_t>(block))
             ? header
             : abi::block_header{};
}

/// Writes the host's mailbox and traps. `block` is the block that `pointer` concerns, or null.
[[noreturn]] PTXRT_DEVICE __attribute__((noinline)) inline void
report_fault(abi::heap_fault fault, const char *pointer, char *block, uint64_t offset) {
  const abi::heap_diagnostics &diagnostics = ptxrt_state.diagnostics;
  if (atomic_exchange<relaxed, device, global>(&diagnostics.counters->has_fault, 1) != 0) {
    // A trap here could cut the first thread's report short. Its trap ends this one too.
    for (back_off pause;;) {
      pause.wait();
    }
  }
  diagnostics.mailbox->freed_by = this_thread();
  diagnostics.mailbox->pointer = reinterpret_cast<uint64_t>(pointer);
  diagnostics.mailbox->offset = offset;
  diagnostics.mailbox->header = block == nullptr ? abi::block_header{} : read_header(block);
  fence<acq_rel, system>();
  atomic_store<relaxed, system, global>(&diagnostics.mailbox->fault, static_cast<uint32_t>(fault));
  fence<acq_rel, system>();
  trap();
}

/// The last live block that starts at or before `offset`, and near enough to contain it, or null.
PTXRT_DEVICE_INLINE char *live_block_before(uint64_t offset) {
  constexpr uint64_t word_bytes = uint64_t{32} * abi::checked_granule;
  const abi::heap_diagnostics &diagnostics = ptxrt_state.diagnostics;
  const uint64_t largest = load_relaxed(&diagnostics.counters->largest_block);
  const uint64_t first_word = (offset - min(offset, largest)) / word_bytes;
  uint32_t mask = low_bits(offset % word_bytes / abi::checked_granule + 1);
  for (uint64_t word = offset / word_bytes + 1; word-- != first_word; mask = ~0U) {
    if (const uint32_t bits =
            atomic_load<acquire, device, global>(&diagnostics.live_blocks[word]) & mask;
        bits != 0) {
      return attached_heap().pages + (word * 32 + highest_bit(bits)) * abi::checked_granule;
    }
  }
  return nullptr;
}

PTXRT_DEVICE_INLINE bool may_start_block(const char *pointer) {
  const uint64_t offset = offset_in_heap(pointer);
  return offset >= sizeof(abi::block_header) && offset < attached_heap().page_bytes() &&
         offset % abi::checked_granule == 0;
}

/// Reports a pointer that is not the start of a live block as interior, freed or wild.
[[noreturn]] PTXRT_DEVICE __attribute__((noinline)) inline void
diagnose_bad_pointer(char *pointer) {
  // The CPU device's own check knows the source line, so it goes first.
  annotate::freed(pointer);
  if (const uint64_t offset = offset_in_heap(pointer); offset < attached_heap().page_bytes()) {
    char *block = live_block_before(offset);
    if (block != nullptr && static_cast<uint64_t>(pointer - block) <= read_header(block).size) {
      report_fault(abi::heap_fault::interior_pointer, pointer, block, pointer - block);
    }
    if (may_start_block(pointer) && read_header(pointer).size != 0) {
      report_fault(abi::heap_fault::double_free, pointer, pointer, 0);
    }
  }
  report_fault(abi::heap_fault::wild_pointer, pointer, nullptr, 0);
}

/// Call this once the header is written. A thread that is given the pointer with no fence may free
/// it, and must still see the header.
PTXRT_DEVICE_INLINE void mark_live(char *block, uint64_t size) {
  uint64_t *largest = &ptxrt_state.diagnostics.counters->largest_block;
  if (size > load_relaxed(largest)) {
    atomic_max<relaxed, device, global>(largest, size);
  }
  const live_bit bit = live_bit_of(block);
  atomic_or<release, device, global>(bit.word, bit.mask);
}

/// Returns the size of a live block, and reports any other pointer. `is_freeing` also marks the
/// block as dead, so if two threads free it at once, exactly one succeeds.
PTXRT_DEVICE_INLINE uint64_t validate_block(char *block, bool is_freeing) {
  const live_bit bit = live_bit_of(block);
  if (!may_start_block(block) ||
      (atomic_and<acquire, device, global>(bit.word, is_freeing ? ~bit.mask : ~0U) & bit.mask) ==
          0) {
    diagnose_bad_pointer(block);
  }
  const uint64_t size = read_header(block).size;
  if (size == 0) {
    report_fault(abi::heap_fault::corrupt_header, block, nullptr, 0);
  }
  return size;
}

} // namespace ptxrt::devicelib::checked
