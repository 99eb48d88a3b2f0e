// The state and the services that the loop engine's generated code uses. See `run_in_loops`.
#pragma once

#include "cpu/abi/services.hpp"

#include <span>

namespace ptxrt::cpu {

/// Where a thread resumes in its next round. The barriers follow `start`, and the yields and
/// convergence points follow them.
using resume_point = uint16_t;
inline constexpr resume_point exited_point = 0;
inline constexpr resume_point start_point = 1;

struct loop_state : block_state {
  std::byte *local;  ///< `local_stride` bytes for each thread.
  warp_state *warps; ///< `loop_services::warp_stride` apart. Only with convergence points.

  // Only these change while the block runs.
  uint32_t random; ///< Makes the time slices of this round uneven.
  /// Threads in the high half, and true predicates in the low, for reducing barriers.
  uint64_t arrived;
  uint64_t released;
  // With convergence points, the threads that a round goes through.
  uint64_t first_thread;
  uint64_t end_thread;
};

constexpr size_t local_stride(const block_state &block) {
  return ptx::align_up(block.local_limit, frame_alignment);
}

/// Bits in the result of a round. With none, every thread that ran has exited.
inline constexpr uint32_t any_at_barrier = 1;
inline constexpr uint32_t any_yielded = 2;
inline constexpr uint32_t any_failed = 4;

struct loop_code {
  /// A round: runs each thread whose point is at least `min_point`, until it stops again.
  uint32_t (*run_round)(loop_state *block, std::byte *saved, resume_point *points,
                        uint32_t min_point);
  size_t saved_bytes; ///< For the values that a block's threads keep between rounds.
  resume_point first_yield;
  bool converges;
  std::vector<uint32_t> lines; ///< The PTX line of each resume point, or zero.
};

/// Constants in a kernel's loop code, with which most checks of shared memory fold away.
struct loop_shape {
  const block_state &common; ///< Its `block_dim`, `local_limit` and `parameter_size`.
  std::span<const uint32_t> shared_addresses;
  bool has_dynamic_shared; ///< If not, its `shared_size` is compiled in too.
};

namespace loop_services {

/// The executor keeps state of its own behind each `warp_state`.
extern const size_t warp_stride;

void record_poll(warp_state *warp, uint32_t lane, const std::byte *word, uint32_t size);

// As `services::bad_access` and `services::fail`, but they return, and then so does the round.
void bad_access(loop_state *block, uint32_t thread, uint32_t local_top, uint64_t address,
                uint64_t what);
void fail(loop_state *block, uint32_t thread, uint32_t call_depth, services::fault what,
          uint32_t line);

} // namespace loop_services
} // namespace ptxrt::cpu
