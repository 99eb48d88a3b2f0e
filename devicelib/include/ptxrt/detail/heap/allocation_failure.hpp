// Tells the host of requests that got null, so that it can say why.
#pragma once

#include <ptxrt/detail/runtime/state.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib {

/// Counts a request of `size` bytes that got null. The first for each reason raises the alarm.
PTXRT_DEVICE_INLINE void note_refusal(uint64_t size) {
  const uint32_t reason = size > abi::max_block_size ? abi::too_large : abi::no_room;
  abi::failure_counters &own = ptxrt_state.diagnostics.counters->failures[reason];
  const lane_mask lanes = match_any(active_mask(), reason);
  if (is_first_lane(lanes) &&
      atomic_add<relaxed, device, global>(&own.count, __builtin_popcount(lanes)) == 0) {
    atomic_store<relaxed, system, global>(&ptxrt_state.diagnostics.mailbox->failed_size[reason],
                                          size);
    fence<acq_rel, system>();
    store_relaxed(&own.is_reported, 1);
  }
  // A thread that faulted on its null would end the one that is still telling the host.
  for (back_off pause; load_relaxed(&own.is_reported) == 0;) {
    pause.wait();
  }
}

} // namespace ptxrt::devicelib
