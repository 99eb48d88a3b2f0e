#pragma once

#include "cpu/check/access_history.hpp"

#include <atomic>

namespace ptxrt::cpu::check {

/// What the modes know about one allocation. Its mappings cost nothing until they are touched.
struct allocation_shadow {
  static constexpr uint32_t depth = 8;

  allocation_shadow(uint64_t start, size_t size, bool is_on_host)
      : is_on_host(is_on_host), origin(start / 16 * 16), written(size + 16),
        accesses(start - origin + size, depth) {}

  const bool is_on_host;
  const uint64_t origin; ///< The address of the first word of `accesses`.
  mapping written;       ///< One bit for each bit of the allocation.
  history accesses;
  /// From this address on, a heap hands out blocks, and only their bytes are allowed.
  std::atomic<uint64_t> arena = UINT64_MAX;
};

} // namespace ptxrt::cpu::check
