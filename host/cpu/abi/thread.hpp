// What generated code sees of the device. It reaches these fields by their offsets.
//
// A generic address has 48 bits:
//
//   0x7000'0000'0000  functions, which can be called and not read
//   0x7F01'0000'0000  windows of 4 GiB onto shared, local and kernel parameter memory
//   0x8000'0000'0000  allocations; not canonical on the host, which cannot dereference one
//
// Host memory that the driver allocated keeps the host's address, which is in none of the windows.
#pragma once

#include <array>
#include <cstddef>
#include <ptxrt/dim3.hpp>

namespace ptxrt::cpu {

inline constexpr uint64_t code_window = 0x7000'0000'0000;
inline constexpr uint64_t shared_window = 0x7F01'0000'0000;
inline constexpr uint64_t local_window = 0x7F02'0000'0000;
inline constexpr uint64_t parameter_window = 0x7F03'0000'0000;
inline constexpr uint64_t global_window = 0x8000'0000'0000;

/// Within a state space other than global, memory starts here, so that null is a bad address.
inline constexpr uint32_t space_origin = 1024;

/// What new memory and unwritten registers hold.
inline constexpr uint8_t poison = 0xCD;

/// The allocation that an address may lie in is at `regions[region_index(address)]`.
struct region {
  uint64_t start;
  uint64_t readable; ///< In bytes.
  uint64_t writable;
  std::byte *host;
};
inline constexpr uint32_t region_shift = 28;
inline constexpr uint64_t region_mask = (1U << (48 - region_shift)) - 1;

constexpr size_t region_index(uint64_t address) { return address >> region_shift & region_mask; }

/// The index of a thread or a block from its number, with x fastest.
constexpr dim3 unflatten(uint64_t index, dim3 extent) {
  return {static_cast<uint32_t>(index % extent.x),
          static_cast<uint32_t>(index / extent.x % extent.y),
          static_cast<uint32_t>(index / extent.x / extent.y)};
}

/// Fixed while a block runs.
struct block_state {
  dim3 block_idx;
  dim3 block_dim;
  dim3 grid_dim;
  uint32_t multiprocessor;
  uint64_t grid_id;
  const region *regions;
  std::byte *shared;
  const uint32_t *shared_addresses; ///< Of each of the module's shared variables, in this kernel.
  std::byte *parameters;
  uint32_t shared_size;
  uint32_t total_shared_size; ///< As the kernel sees it: without the gaps of `--check`.
  uint32_t dynamic_shared_size;
  uint32_t parameter_size;
  uint32_t local_limit;
};

/// A loop costs 1 fuel a round. An access that may be polling brings the end of a turn much nearer.
inline constexpr uint32_t polling_cost = 256;

struct thread_state {
  const block_state *block;
  dim3 thread_idx;
  uint32_t lane;
  uint32_t warp;
  /// Spent on loops and on accesses that may be polling. A thread that runs out lets others run.
  int32_t fuel;
  std::byte *local;
  uint32_t local_top;
  uint32_t call_depth;
  uint32_t *call_lines; ///< The PTX line of each call in progress.

  // Under `--check`. In memory a set bit marks a written one, so that fresh pages are unwritten.
  std::byte *written; ///< For the access that was begun last.
  std::byte *local_written;
  std::byte *frame_written;   ///< For the frame of the call that is being made.
  uint64_t unwritten_operand; ///< Of a warp collective.
  uint64_t unwritten_result;
};

/// Masks of a warp's lanes. On the loop engine, generated code writes them as lanes stop.
struct warp_state {
  uint32_t ready = 0;                   ///< May run now.
  uint32_t yielded = 0;                 ///< Have used up their time slice.
  uint32_t waiting = 0;                 ///< Wait at a convergence point.
  std::array<uint64_t, 32> places = {}; ///< The `convergence_place` of each waiting lane.
};

/// Orders the lanes that wait: the lowest place goes first. A call is a convergence point too, so
/// a lane that is deeper in calls is behind the rest. Generated code computes the same.
constexpr uint64_t convergence_place(uint32_t call_depth, uint32_t point) {
  return uint64_t{~call_depth} << 32 | point;
}

/// A lane leaves a convergence point with this much, so that it seldom yields while holding a lock.
inline constexpr int32_t fuel_after_convergence = 2048;

/// Every function takes its results and then its parameters in one frame, each at the next multiple
/// of `frame_alignment`. A kernel's frame is null.
using device_function = void (*)(thread_state *thread, std::byte *frame);
inline constexpr uint32_t frame_alignment = 16;

/// The least that a call takes of a GPU thread's stack.
inline constexpr uint32_t call_overhead = 16;

} // namespace ptxrt::cpu
