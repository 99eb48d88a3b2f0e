// How many blocks one host thread keeps resident.
//
// It runs one at a time. If none ends for a while it takes on another, as a GPU has many resident:
// the first may be waiting for it, or hanging while it has something to print.
#pragma once

#include "cpu/exec/limits.hpp"

#include <algorithm>
#include <chrono>

namespace ptxrt::cpu::residency {

inline constexpr std::chrono::nanoseconds least_stall = std::chrono::milliseconds(5);

constexpr uint64_t usual(dim3 block) { return 8192 / std::max<uint64_t>(block.volume(), 32); }

/// Between them, the host threads can hold a grid that is sized to meet at a barrier: two blocks
/// for each SM, or one if they are large.
constexpr uint64_t most(dim3 block, uint64_t host_threads) {
  const uint64_t in_all = limits::multiprocessors * (block.volume() <= 512 ? 2 : 1);
  return std::max(usual(block), (in_all + host_threads - 1) / host_threads);
}

} // namespace ptxrt::cpu::residency
