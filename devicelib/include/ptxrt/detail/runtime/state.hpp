#pragma once

#include <ptxrt/detail/abi/state.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/thread.hpp>

#ifdef PTXRT_BITCODE
extern "C" PTXRT_DEVICE ptxrt::abi::module_state ptxrt_state;
#else
#include <ptxrt/detail/cuda/translation_unit.hpp>
#endif

namespace ptxrt::devicelib {

// A module that no host attached traps at its first use of either part.

PTXRT_DEVICE_INLINE const abi::ring_state &attached_ring() {
  if (ptxrt_state.ring.capacity == 0) {
    trap();
  }
  return ptxrt_state.ring;
}

PTXRT_DEVICE_INLINE const abi::heap_state &attached_heap() {
  if (ptxrt_state.heap.page_count == 0) {
    trap();
  }
  return ptxrt_state.heap;
}

} // namespace ptxrt::devicelib
