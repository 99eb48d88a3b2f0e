// The one variable through which the host tells a module where the ring and the heap lie.
#pragma once

#include <ptxrt/detail/abi/filter.hpp>
#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/detail/abi/heap_diagnostics.hpp>
#include <ptxrt/detail/abi/ring.hpp>

namespace ptxrt::abi {

/// Changes only if stored modules can no longer be attached. `module_state` may grow without that.
inline constexpr uint32_t version = 3;

inline constexpr const char *state_symbol = "ptxrt_state";

// These entry points are never inlined, so the host can tell from a module's call graph whether it
// needs a ring or a heap. They are prefixes, because the optimiser may clone a function.
inline constexpr const char *ring_symbol_prefix = "ptxrt_ring_";
inline constexpr const char *heap_symbol_prefix = "ptxrt_heap_";

/// The module supplies the first two members. The rest is zero until the host attaches it.
///
/// New members go at the end. The host fills only as much as a module has.
struct module_state {
  uint32_t version;
  /// Where the table of sites.hpp starts, which is also the size of the state. Zero for no table.
  uint32_t sites_offset;
  ring_state ring;
  heap_state heap;
  heap_diagnostics diagnostics;
  call_filter filter;
  /// Unused. By the size that it adds, the host tells a module's allocator from release 0.1's.
  uint64_t reserved = 0;
};

/// The size in release 0.1, which is the smallest.
inline constexpr uint32_t first_state_size = 192;
static_assert(__builtin_offsetof(module_state, filter) + sizeof(call_filter) == first_state_size,
              "stored modules need these members where they are");

} // namespace ptxrt::abi
