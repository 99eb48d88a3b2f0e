// The clock that kernels, events and the schedulers read, in nanoseconds.
#pragma once

#include <chrono>

namespace ptxrt::cpu::device_clock {

/// If a scheduler sets this, its host thread reads and advances it instead of the host's clock.
inline constinit thread_local uint64_t *simulated = nullptr;
/// Set when a kernel on this host thread reads a clock register.
inline constinit thread_local bool was_read = false;

inline uint64_t now() {
  if (simulated != nullptr) {
    return ++*simulated;
  }
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace ptxrt::cpu::device_clock
