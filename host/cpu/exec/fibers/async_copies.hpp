// cp.async. A copy spoils its target at once, and happens as late as PTX allows: at the wait.
#pragma once

#include "cpu/abi/thread.hpp"

#include <vector>

namespace ptxrt::cpu {

struct async_copies {
  struct copy {
    uint64_t to;
    uint64_t from;
    uint32_t line;
    uint16_t size;
    uint16_t source_size; ///< The rest is filled with zeros.
    uint64_t group;
  };

  std::vector<copy> pending;
  uint64_t groups = 0; ///< Committed so far.
};

} // namespace ptxrt::cpu
