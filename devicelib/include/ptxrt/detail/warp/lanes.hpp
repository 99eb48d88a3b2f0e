// Where a thread is in its warp and on the device, and sets of lanes. Nothing here waits.
#pragma once

#include <ptxrt/thread.hpp>

namespace ptxrt {

/// A set of the lanes of one warp, with lane 0 in the lowest bit.
using lane_mask = uint32_t;

inline constexpr uint32_t lane_count = 32;
/// Right only in a warp that has all 32 lanes. `warp_mask()` is right in any.
inline constexpr lane_mask full_mask = PTXRT_FULL_MASK;

#if PTXRT_CUDA

namespace detail::lanes {

PTXRT_DEVICE_INLINE lane_mask below() {
  lane_mask mask = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
  return mask;
}

} // namespace detail::lanes

PTXRT_DEVICE_INLINE uint32_t lane_id() { return detail::ptx::lane(); }

/// The warp's index in its block, whose threads fill warps with x fastest.
PTXRT_DEVICE_INLINE uint32_t warp_id() {
  return ((thread_idx(2) * block_dim(1) + thread_idx(1)) * block_dim(0) + thread_idx(0)) /
         lane_count;
}

/// The warp's place in its SM. This and `sm_id()` can change while a thread runs.
PTXRT_DEVICE_INLINE uint32_t warp_slot() {
  uint32_t slot = 0;
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot));
  return slot;
}

PTXRT_DEVICE_INLINE uint32_t sm_id() {
  uint32_t id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

/// Above every `sm_id()`. Ids may have gaps, so it can exceed the number of SMs.
PTXRT_DEVICE_INLINE uint32_t sm_id_limit() {
  uint32_t limit = 0;
  asm("mov.u32 %0, %%nsmid;" : "=r"(limit));
  return limit;
}

/// The lanes that happen to be here together. Calling this does not make lanes converge.
PTXRT_DEVICE_INLINE lane_mask active_mask() {
  lane_mask mask = 0;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

/// The lanes that this warp was launched with. A block's last warp may have fewer than 32.
PTXRT_DEVICE_INLINE lane_mask warp_mask() {
  const uint32_t rest = block_dim(0) * block_dim(1) * block_dim(2) - warp_id() * lane_count;
  return rest >= lane_count ? full_mask : (1U << rest) - 1;
}

/// The mask must not be empty.
PTXRT_DEVICE_INLINE uint32_t first_lane(lane_mask mask) { return detail::ptx::lowest_one(mask); }
PTXRT_DEVICE_INLINE uint32_t last_lane(lane_mask mask) { return detail::ptx::highest_one(mask); }
PTXRT_DEVICE_INLINE bool is_first_lane(lane_mask mask) {
  return (mask & (0 - mask)) == 1U << lane_id();
}

/// The number of lanes in the mask that are below this one.
PTXRT_DEVICE_INLINE uint32_t lane_rank(lane_mask mask) {
  return detail::ptx::count_ones(mask & detail::lanes::below());
}

#endif

} // namespace ptxrt
