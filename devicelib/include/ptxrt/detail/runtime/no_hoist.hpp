// An optimisation barrier that keeps the runtime's register count low.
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

} // namespace ptxrt::devicelib
