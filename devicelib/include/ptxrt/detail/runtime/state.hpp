// The module's `ptxrt_state`, through which printf and malloc find the ring and the heap.
#pragma once

#include <ptxrt/detail/abi/state.hpp>
#include <ptxrt/thread.hpp>

#ifdef PTXRT_BITCODE
// Weak, so that linked translation units share one; used, so that it survives internalisation.
PTXRT_DEVICE __attribute__((weak, used)) ptxrt::abi::module_state ptxrt_state = {
    ptxrt::abi::version, 0, {}, {}, {}, {}};
#else
// Each translation unit has its own. With relocatable device code, the linker keeps one unit's copy
// of each runtime function, which reads that unit's variable; all of them hold the same values. The
// label keeps clang from mangling the name, by which the loader finds the variable in PTX.
static PTXRT_DEVICE ptxrt::abi::module_state ptxrt_state asm("ptxrt_state") = {
    ptxrt::abi::version, 0, {}, {}, {}, {}};
#endif

namespace ptxrt::devicelib {

// A module that the host has not attached traps at its first use of the ring or the heap.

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
