// Loops over the threads of a launch on the host.
#pragma once

#include <ptxrt/thread_context.hpp>

namespace ptxrt {

/// Visits each index of `extent`, with x fastest.
template <class Visit> void for_each_index(dim3 extent, Visit visit) {
  for (uint32_t z = 0; z < extent.z; ++z) {
    for (uint32_t y = 0; y < extent.y; ++y) {
      for (uint32_t x = 0; x < extent.x; ++x) {
        visit(dim3(x, y, z));
      }
    }
  }
}

/// Simulates a launch on the host, block by block.
template <class Visit> void for_each_thread(dim3 grid, dim3 block, Visit visit) {
  for_each_index(grid, [&](dim3 block_idx) {
    for_each_index(
        block, [&](dim3 thread_idx) { visit(thread_context{thread_idx, block_idx, block, grid}); });
  });
}

} // namespace ptxrt
