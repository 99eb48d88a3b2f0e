#pragma once

#include <ptxrt/atomic.hpp>
#include <ptxrt/runtime/back_off.hpp>
#include <ptxrt/runtime/memory_terms.hpp>
#include <ptxrt/runtime/state.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib {

/// Counts a request that the heap had no room for. The first one raises the host's flag.
PTXRT_DEVICE_INLINE void note_out_of_room() {
  abi::heap_counters *counters = ptxrt_state.watch.counters;
  const lane_mask lanes = active_mask();
  if (is_first_lane(lanes) &&
      atomic_add<relaxed, device, global>(&counters->nulls, __builtin_popcount(lanes)) == 0) {
    atomic_store<relaxed, system, global>(&ptxrt_state.watch.alarm->ran_out, 1);
    fence<acq_rel, system>();
    atomic_store<relaxed, device, global>(&counters->has_told_of_null, 1);
  }
  // A thread that faulted on its null would end the one that is still telling the host.
  for (back_off pause; atomic_load<relaxed, device, global>(&counters->has_told_of_null) == 0;) {
    pause.wait();
  }
}

} // namespace ptxrt::devicelib
