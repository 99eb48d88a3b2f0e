// What the checker knows about one allocation. Its mappings cost nothing until they are touched.
#pragma once

#include "cpu/check/access_history.hpp"

#include <atomic>

namespace ptxrt::cpu::check {

struct allocation_shadow {
  static constexpr uint32_t depth = 8;

  allocation_shadow(uint64_t start, size_t size, bool is_on_host)
      : is_on_host(is_on_host), base(start / 16 * 16), initialised(size + 16),
        accesses(start - base + size, depth) {}

  const bool is_on_host;
  const uint64_t base; ///< The address of the first word of `accesses`.
  mapping initialised; ///< One bit for each bit of the allocation.
  access_history accesses;
  /// From this address on, a heap hands out blocks, and only their bytes are addressable.
  std::atomic<uint64_t> heap_start = UINT64_MAX;
};

} // namespace ptxrt::cpu::check
