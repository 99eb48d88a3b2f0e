// How the host learns that the heap ran out or was misused, and the layout of a checked block.
//
//   | padding | block_header | the user's bytes | red zone |
//   ^ from the allocator     ^ to the user
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

/// `blockIdx` and `threadIdx`, with x lowest. Each axis takes 16 bits, but `blockIdx.x` takes 32.
struct thread_coordinates {
  uint64_t block;
  uint64_t thread;
};

struct alignas(16) block_header {
  uint64_t size;
  thread_coordinates allocated_by;
  uint32_t prefix_shift; ///< The header and its padding take `1 << prefix_shift` bytes.
  uint32_t checksum;

  /// The checksum of an intact header whose block starts at `address`.
  PTXRT_HOST_DEVICE constexpr uint32_t checksum_at(uint64_t address) const {
    constexpr uint64_t odd = 0x9E37'79B9'7F4A'7C15;
    const uint64_t origin = (allocated_by.block * odd + allocated_by.thread) * odd + prefix_shift;
    return static_cast<uint32_t>(((address * odd + size) * odd + origin) * odd >> 32) | 1;
  }
};

/// The alignment of checked blocks.
inline constexpr uint32_t checked_granule = 16;
inline constexpr char red_zone_byte = '\xFD';

/// The red zone takes 16 to 31 bytes.
PTXRT_HOST_DEVICE constexpr uint64_t size_with_red_zone(uint64_t size) {
  return (size + 2 * uint64_t{checked_granule} - 1) / checked_granule * checked_granule;
}

/// A freed block is kept from reuse until this many others are freed, or the heap is full.
inline constexpr uint32_t quarantine_length = 1024;

/// What the checked heap found wrong in a call of free or realloc.
enum class heap_fault : uint8_t {
  none,
  double_free,
  wild_pointer,
  interior_pointer,
  overrun,
  corrupt_header,
  corrupt_in_quarantine
};

/// Why an allocation failed: this heap had no room, or the size exceeds any possible heap.
enum failure_cause : uint8_t { no_room, too_large, failure_cause_count };

/// What the device reports to the host. It lies in mapped host memory, because every copy from the
/// device fails after a trap.
struct heap_mailbox {
  /// Not zero once an allocation failed for that cause. For `too_large`, it is the requested size.
  uint64_t failed_size[failure_cause_count];
  uint64_t invalid_free; ///< The pointer on which an unchecked free trapped.
  uint32_t fault;        ///< The first `heap_fault`. It is written after the fields below.
  thread_coordinates freed_by;
  uint64_t pointer;
  uint64_t offset; ///< Of an interior pointer, or of the first byte of an overrun.
  block_header header;
};

struct failure_counters {
  uint64_t count;
  uint32_t is_reported; ///< Whether the mailbox shows this cause yet.
};

/// These lie in device memory, where atomics can choose the one thread that writes the mailbox.
struct heap_counters {
  failure_counters failures[failure_cause_count];
  uint32_t has_fault;
  uint64_t largest_block;
  /// The high half counts threads that are out of memory, and the low half quarantined blocks.
  uint64_t quarantine_counts;
  uint32_t quarantine_cursor;
  uint64_t quarantine[quarantine_length];
};

struct heap_diagnostics {
  heap_counters *counters;
  heap_mailbox *mailbox;
  uint32_t *live_blocks; ///< A bit for each granule of the pages. Null unless blocks are checked.
  uint32_t poisons_freed_blocks;
};

} // namespace ptxrt::abi
