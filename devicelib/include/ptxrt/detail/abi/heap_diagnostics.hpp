// How the host learns that the heap ran out or was misused, and the layout of a checked block.
//
//   | padding | block_header | the user's bytes | red zone |
//   ^ from the allocator     ^ to the user
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

/// A thread's indices, 16 bits an axis from x up, except that a block's x takes 32.
struct thread_name {
  uint64_t block;
  uint64_t thread;
};

struct alignas(16) block_header {
  uint64_t size;
  thread_name allocator;
  uint32_t lead_shift; ///< The header and its padding take 2^this bytes.
  uint32_t seal;

  /// What `seal` holds unless the header was overwritten, or never was one.
  PTXRT_HOST_DEVICE constexpr uint32_t seal_at(uint64_t address) const {
    constexpr uint64_t odd = 0x9E37'79B9'7F4A'7C15;
    const uint64_t place = (allocator.block * odd + allocator.thread) * odd + lead_shift;
    return static_cast<uint32_t>(((address * odd + size) * odd + place) * odd >> 32) | 1;
  }
};

/// The alignment of checked blocks.
inline constexpr uint32_t checked_granule = 16;
inline constexpr char red_zone_byte = '\xFD';

/// With a red zone of 16 to 31 bytes.
PTXRT_HOST_DEVICE constexpr uint64_t guarded_size(uint64_t size) {
  return (size + 2 * uint64_t{checked_granule} - 1) / checked_granule * checked_granule;
}

/// A freed block is kept from reuse until this many others are freed, or the heap is full.
inline constexpr uint32_t quarantine_length = 1024;

enum class heap_fault : uint8_t {
  none,
  double_free,
  foreign,
  inner,
  overrun,
  damaged_header,
  damaged_in_quarantine
};

/// Why a request got null: this heap had no room, or none could have.
inline constexpr uint32_t no_room = 0;
inline constexpr uint32_t too_large = 1;
inline constexpr uint32_t refusal_reasons = 2;

/// In mapped host memory, because every copy from the device fails after a fault.
struct heap_alarm {
  /// Not zero once a request got null for that reason. For `too_large`, it is the request's size.
  uint64_t refused[refusal_reasons];
  uint64_t stray_pointer; ///< What an unchecked free trapped on.
  uint32_t fault;         ///< The first `heap_fault`. It is written after what follows.
  thread_name freer;
  uint64_t pointer;
  uint64_t offset; ///< Of an inner pointer, or of the first byte of an overrun.
  block_header header;
};

struct refusal_counters {
  uint64_t count;
  uint32_t has_told; ///< Whether the alarm has reached the host.
};

/// In device memory, so that one thread of many is chosen to cross PCIe.
struct heap_counters {
  refusal_counters refusals[refusal_reasons];
  uint32_t has_fault;
  uint64_t largest_block;
  uint64_t quarantine_load; ///< Threads that lack room in the high half, and blocks in the low.
  uint32_t quarantine_turn;
  uint64_t quarantine[quarantine_length];
};

struct heap_watch {
  heap_counters *counters;
  heap_alarm *alarm;
  uint32_t *live_blocks; ///< A bit for each granule of the pages. Null unless blocks are checked.
  uint32_t poisons;      ///< Whether freed blocks are overwritten.
};

} // namespace ptxrt::abi
