#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::devicelib {

/// The same value, but whatever is derived from it is computed anew from here on. Otherwise the
/// optimiser hoists a rare path's arithmetic out of the loops around it, and every kernel that can
/// reach the path pays for that in registers.
PTXRT_DEVICE_INLINE uint32_t afresh(uint32_t value) {
  asm volatile("" : "+r"(value));
  return value;
}

} // namespace ptxrt::devicelib
