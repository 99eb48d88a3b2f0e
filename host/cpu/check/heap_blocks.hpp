// The heap blocks that allocators have announced. The checker knows no allocator itself.
#pragma once

#include "cpu/check/access_history.hpp"

#include <map>
#include <mutex>
#include <ptxrt/dim3.hpp>
#include <vector>

namespace ptxrt::cpu::check {

class heap_blocks {
public:
  struct thread_id {
    dim3 block;
    dim3 thread;
  };

  /// For a block that is live already, this changes its size and keeps its contents. A block that
  /// shrinks to size zero is a header, and belongs to the next block.
  void allocate(const allocation_shadow &memory, uint64_t start, uint64_t size, thread_id by);
  /// Returns false if no live block starts there.
  bool release(const allocation_shadow &memory, uint64_t start, thread_id by);

  /// Whether a range lies in a live block. If so, it and its surroundings become addressable.
  bool make_addressable(const allocation_shadow &memory, uint64_t address, uint64_t size);
  /// Where an address lies in or near a block, for a message. Empty if there is none before it.
  std::string describe(uint64_t address);

private:
  struct block {
    uint64_t size;
    bool is_live;
    thread_id by; ///< The thread that allocated it, or that freed it.
    /// Offsets of the chunks that were touched. A large block costs no more than its use.
    std::vector<uint64_t> addressable;
    bool is_header = false;
  };
  using entry = std::map<uint64_t, block>::value_type;

  entry *at_or_below(uint64_t address);

  std::mutex mutex_;
  std::map<uint64_t, block> blocks_;
};

} // namespace ptxrt::cpu::check
