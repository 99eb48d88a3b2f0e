// The statistics of a heap between kernels. A block counts as the whole slot or pages that it
// takes.
#pragma once

#include <ptxrt/host.h>
#include <string>
#include <vector>

namespace ptxrt {

struct heap_stats {
  uint64_t live_bytes = 0;
  uint64_t free_bytes = 0;       ///< In free pages and free slots.
  uint64_t largest_free_run = 0; ///< In bytes. An empty slab counts as a free page.
  uint64_t failed_requests = 0;  ///< Allocations that returned null for lack of room.
  uint64_t large_blocks = 0;     ///< The live blocks that are too large for any class.
  uint64_t large_bytes = 0;
  std::vector<ptxrt_heap_class> classes; ///< The size classes in use, smallest first.
  std::vector<std::string> damage;       ///< Empty unless the heap's metadata is corrupt.
};

} // namespace ptxrt
