// The one variable through which the host tells a module where the ring and the heap lie.
#pragma once

#include <ptxrt/detail/abi/filter.hpp>
#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/detail/abi/heap_diagnostics.hpp>
#include <ptxrt/detail/abi/ring.hpp>

namespace ptxrt::abi {

/// Changes whenever a layout in this folder does.
inline constexpr uint32_t version = 3;

inline constexpr const char *state_symbol = "ptxrt_state";

// These entry points are never inlined, so the host can tell from a module's call graph whether it
// needs a ring or a heap. They are prefixes, because the optimiser may clone a function.
inline constexpr const char *ring_symbol_prefix = "ptxrt_ring_";
inline constexpr const char *heap_symbol_prefix = "ptxrt_heap_";

/// The module supplies `version`. The rest is zero until the host attaches it.
struct module_state {
  uint32_t version;
  uint32_t padding;
  ring_state ring;
  heap_state heap;
  heap_diagnostics diagnostics;
  call_filter filter;
};
static_assert(sizeof(module_state) == 192, "a new layout needs a new version");

} // namespace ptxrt::abi
