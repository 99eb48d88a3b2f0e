// Reports failed allocations to the host, so that it can explain them.
#pragma once

#include <ptxrt/detail/runtime/state.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib {

/// Counts a failed request for `size` bytes. The first of each cause writes the host's mailbox.
PTXRT_DEVICE_INLINE void report_allocation_failure(uint64_t size) {
  const uint32_t cause = size > abi::max_block_size ? abi::too_large : abi::no_room;
  abi::failure_counters &counters = ptxrt_state.diagnostics.counters->failures[cause];
  const lane_mask lanes = match_any(active_mask(), cause);
  if (is_first_lane(lanes) &&
      atomic_add<relaxed, device, global>(&counters.count, __builtin_popcount(lanes)) == 0) {
    atomic_store<relaxed, system, global>(&ptxrt_state.diagnostics.mailbox->failed_size[cause],
                                          size);
    fence<acq_rel, system>();
    store_relaxed(&counters.is_reported, 1);
  }
  // Wait for the report. A caller that faults on the null would kill the thread that is writing it.
  for (back_off pause; load_relaxed(&counters.is_reported) == 0;) {
    pause.wait();
  }
}

} // namespace ptxrt::devicelib
