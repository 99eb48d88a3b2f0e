// The checked heap: a layer over the allocator that gives each block a header and a red zone, as
// <ptxrt/detail/abi/heap_diagnostics.hpp> lays out. No compiled code calls it; the loader merges it
// into a module from ptxrt.ptx, as <ptxrt/detail/heap/malloc.hpp> describes.
#pragma once

#include "quarantine.hpp"
#include <ptxrt/detail/heap/allocation_failure.hpp>
#include <ptxrt/detail/heap/fill_block.hpp>

namespace ptxrt::devicelib::checked {

/// As a pointer it is outside any GPU's memory, and as a float it is huge.
inline constexpr uint64_t poison = 0xDDDD'DDDD'DDDD'DDDD;

PTXRT_HOST_DEVICE constexpr uint64_t round_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

/// Writes the header and the red zone. `prefix` counts the bytes of the header and its padding.
PTXRT_DEVICE_INLINE void *init_block(char *block, uint64_t size, uint64_t prefix) {
  abi::block_header header = {size, this_thread(),
                              static_cast<uint32_t>(__builtin_popcountl(prefix - 1)), 0};
  header.checksum = header.checksum_at(reinterpret_cast<uint64_t>(block));
  // The allocator annotated the whole raw block, but only the user's bytes may be accessed.
  annotate::allocated(block - prefix, 0);
  annotate::copying(true);
  *header_of(block) = header;
#pragma unroll 1
  for (uint64_t at = size; at < abi::size_with_red_zone(size); ++at) {
    block[at] = abi::red_zone_byte;
  }
  annotate::copying(false);
  mark_live(block, size);
  return annotate::allocated(block, size);
}

PTXRT_DEVICE_INLINE void check_red_zone(char *block, uint64_t size) {
  annotate::allocated(block, abi::size_with_red_zone(size));
#pragma unroll 1
  for (uint64_t at = size; at < abi::size_with_red_zone(size); ++at) {
    if (block[at] != abi::red_zone_byte) {
      report_fault(abi::heap_fault::overrun, block, block, at);
    }
  }
}

PTXRT_DEVICE_INLINE void check_and_poison(char *block, uint64_t size) {
  check_red_zone(block, size);
  if (ptxrt_state.diagnostics.poisons_freed_blocks != 0) {
#pragma unroll 1
    for (uint64_t at = 0; at < size; at += sizeof(block_chunk)) {
      *reinterpret_cast<block_chunk *>(block + at) = {poison, poison};
    }
  }
  annotate::freed(annotate::allocated(block, size));
}

/// `size` is not zero.
PTXRT_DEVICE_INLINE void *try_allocate(size_t size, size_t alignment) {
  const uint64_t prefix =
      alignment > sizeof(abi::block_header) ? alignment : sizeof(abi::block_header);
  const uint64_t room = attached_heap().page_bytes();
  char *start = size < room && prefix < room
                    ? allocate_or_drain(round_up(prefix + abi::size_with_red_zone(size), alignment),
                                        alignment)
                    : nullptr;
  return start == nullptr ? nullptr : init_block(start + prefix, size, prefix);
}

PTXRT_OUTLINE_API void *ptxrt_checked_allocate(size_t size, size_t alignment) {
  void *block = try_allocate(size, alignment);
  if (block == nullptr) {
    report_allocation_failure(size);
  }
  return block;
}

/// Every mark in the PTX passes two operands, so this takes two.
PTXRT_OUTLINE_API void ptxrt_checked_release(char *block, size_t /*unused*/) {
  check_and_poison(block, validate_block(block, true));
  quarantine(block);
}

/// Moves the block whenever it can, so that a use of the old pointer is caught.
PTXRT_OUTLINE_API void *ptxrt_checked_realloc(char *block, size_t size) {
  const uint64_t old_size = block == nullptr ? 0 : validate_block(block, false);
  void *moved = size == 0 ? nullptr : try_allocate(size, abi::heap_alignment);
  if (moved == nullptr && size > old_size) {
    report_allocation_failure(size);
    return nullptr;
  }
  if (moved == nullptr && size != 0) {
    check_red_zone(block, old_size);
    // Annotate first, because shrinking marks the bytes of the new red zone as uninitialised.
    annotate::allocated(block, size);
    return init_block(block, size, uint64_t{1} << read_header(block).prefix_shift);
  }
  if (block != nullptr) {
    fill_block(moved, block, min(size, old_size));
    ptxrt_checked_release(block, 0);
  }
  return moved;
}

/// The host runs this before it collects the heap's statistics.
PTXRT_OUTLINE_API void ptxrt_heap_empty_quarantine() { empty_quarantine(); }

} // namespace ptxrt::devicelib::checked
