// Optimisation barriers that keep the runtime's register count low.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::devicelib {

/// Returns `value`, but hides it from the optimiser. Otherwise the optimiser hoists a rare path's
/// arithmetic out of the loops around it, and every kernel that can reach the path pays for that in
/// registers.
PTXRT_DEVICE_INLINE uint32_t no_hoist(uint32_t value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// Keeps these variables in local memory, and so frees their registers between uses. It is for
/// state that an outer loop seldom reads, while a rare path inside it needs many registers.
template <class... Variable> PTXRT_DEVICE_INLINE void spill(Variable &...variables) {
  const auto escape = [](void *address) { asm volatile("" ::"l"(address) : "memory"); };
  (escape(static_cast<void *>(&variables)), ...);
}

} // namespace ptxrt::devicelib
