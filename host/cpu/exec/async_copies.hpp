// cp.async. A copy spoils its target at once, and happens as late as PTX allows: at the wait.
#pragma once

#include "cpu/exec/thread.hpp"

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

namespace services {

/// The addresses are generic.
void start_copy(thread_state *thread, uint64_t to, uint64_t from, uint32_t size,
                uint32_t source_size, uint32_t line);
void commit_copies(thread_state *thread);
/// Completes all committed groups but the last `groups_left`.
void await_copies(thread_state *thread, uint32_t groups_left);

} // namespace services
} // namespace ptxrt::cpu
