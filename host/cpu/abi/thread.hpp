// The state of threads, warps and blocks, which generated code accesses by offset.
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
#include <bit>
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

/// What new memory and uninitialised registers hold.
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
  uint64_t
      grid_workspace; ///< The memory of the grid's barrier. Zero unless the launch is cooperative.
  const region *regions;
  std::byte *shared;
  const uint32_t *shared_addresses; ///< Of each of the module's shared variables, in this kernel.
  std::byte *parameters;
  uint32_t shared_size;
  uint32_t total_shared_size; ///< As the kernel sees it: without the redzones of `--check`.
  uint32_t dynamic_shared_size;
  uint32_t parameter_size;
  uint32_t local_limit;
  uint32_t is_explicit_cluster;
  uint32_t first_warp_slot; ///< The `%warpid` of its first warp.
};

/// The fuel that an access costs if it may be polling. An iteration of a loop costs 1.
inline constexpr uint32_t polling_cost = 256;

struct thread_state {
  const block_state *block;
  dim3 thread_idx;
  uint32_t lane;
  uint32_t warp;
  /// What is left of the time slice. A thread that runs out yields.
  int32_t fuel;
  std::byte *local;
  uint32_t local_top;
  uint32_t call_depth;
  uint32_t *call_lines; ///< The PTX line of each call in progress.

  // Under `--check`. In the shadow of memory a set bit means initialised, so that fresh pages are
  // uninitialised. In the shadow of a value a set bit means uninitialised.
  std::byte *access_shadow; ///< Of the memory of the current access.
  std::byte *local_shadow;
  std::byte *frame_shadow; ///< Of the frame of the call that is being made.
  uint64_t operand_shadow; ///< Of a warp collective.
  uint64_t result_shadow;
  std::array<uint32_t, 4> stored; ///< What the next access stores, if it is at `stored_line`.
  uint32_t stored_line;

  uint32_t is_in_maths;  ///< Under `--find-nan`. See ptx/maths_wrappers.hpp.
  uint64_t instructions; ///< Of PTX, under `--stats`.
};

/// Calls `visit` with the index of each set bit, lowest first.
template <class Visit> void for_each_lane(uint32_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) {
    visit(static_cast<uint32_t>(std::countr_zero(mask)));
  }
}

/// The lanes of `mask` for which `matches` is true.
template <class Predicate> uint32_t lanes_where(uint32_t mask, Predicate matches) {
  uint32_t found = 0;
  for_each_lane(mask, [&](uint32_t lane) { found |= (matches(lane) ? 1U : 0U) << lane; });
  return found;
}

/// Masks of a warp's lanes. On the loop engine, generated code writes them as lanes stop.
struct warp_state {
  uint32_t ready = 0;                      ///< May run now.
  uint32_t yielded = 0;                    ///< Have used up their time slice.
  uint32_t waiting = 0;                    ///< Wait at a convergence point.
  std::array<uint64_t, 32> positions = {}; ///< The `convergence_position` of each waiting lane.
};

/// Orders the lanes that wait: the lowest position goes first. A call is a convergence point too,
/// so a lane that is deeper in calls is behind the rest. Generated code computes the same.
constexpr uint64_t convergence_position(uint32_t call_depth, uint32_t point) {
  return uint64_t{~call_depth} << 32 | point;
}

/// A lane leaves a convergence point with this much, so that it seldom yields while holding a lock.
inline constexpr int32_t fuel_after_convergence = 2048;

/// Every function takes its results and then its parameters in one frame, each at the next multiple
/// of `frame_alignment`. A kernel's frame is null.
using device_function = void (*)(thread_state *thread, std::byte *frame);
inline constexpr uint32_t frame_alignment = 16;

/// The fewest bytes that a call takes of a GPU thread's stack.
inline constexpr uint32_t call_overhead = 16;

} // namespace ptxrt::cpu
