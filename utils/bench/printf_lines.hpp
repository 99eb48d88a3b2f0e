// The lines of printf's benchmarks, for the kernels and for snprintf on the host.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace lines {

/// Both lengths and digits vary from one thread to the next, which defeats branch prediction.
PTXRT_HOST_DEVICE constexpr uint32_t scramble(uint32_t number) {
  const uint32_t hash = number * 0x9E3779B9U;
  return (hash ^ hash >> 15) * 0x85EBCA6BU;
}

/// Between -1024 and 1024, with all the bits of a float.
PTXRT_HOST_DEVICE constexpr float value_of(uint32_t number) {
  return static_cast<float>(static_cast<int32_t>(scramble(number))) * 0x1p-21F;
}

PTXRT_HOST_DEVICE constexpr const char *state_of(uint32_t number) {
  const uint32_t choice = scramble(number) >> 30;
  return choice == 0   ? "idle"
         : choice == 1 ? "running"
         : choice == 2 ? "converged"
                       : "out of range";
}

inline constexpr const char *numbers = "block %d thread %d x=%f\n";
inline constexpr const char *string = "thread %d is %s\n";
inline constexpr const char *constant = "reached the end of the loop\n";

} // namespace lines
