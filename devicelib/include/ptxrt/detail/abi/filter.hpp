// The filter that chooses which threads' printf calls reach the ring.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

/// Indices along one axis.
struct alignas(8) index_range {
  uint32_t first;
  uint32_t count; ///< Zero stands for 2^32, which is every index.

  PTXRT_HOST_DEVICE constexpr bool contains(uint32_t index) const {
    return index - first <= count - 1;
  }
};

/// A call passes if its block and its thread are in range on all axes. All zero passes every call.
struct call_filter {
  index_range block[3];
  index_range thread[3];
};

} // namespace ptxrt::abi
