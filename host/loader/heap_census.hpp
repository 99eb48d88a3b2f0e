#pragma once

#include <ptxrt/abi/heap.hpp>
#include <span>
#include <string>
#include <vector>

namespace ptxrt::loader {

struct class_use {
  uint32_t slot_size = 0;
  uint64_t slabs = 0;
  uint64_t live_slots = 0;
};

/// What a heap holds while no kernel uses it. Blocks count with their whole slots or pages.
struct heap_census {
  uint64_t live_bytes = 0;
  uint64_t free_bytes = 0;       ///< In free pages and free slots.
  uint64_t largest_free_run = 0; ///< In bytes. Slabs with no live slot count as free pages.
  uint64_t runs = 0;             ///< The live blocks that are too large for a slab.
  uint64_t run_bytes = 0;
  std::vector<class_use> classes;           ///< Those with a slab, smallest first.
  std::vector<std::string> inconsistencies; ///< Empty unless the metadata is corrupt.
};

/// `metadata` is a copy of the device's memory from `state.descriptors` up to `state.pages`.
heap_census take_census(const abi::heap_state &state, std::span<const std::byte> metadata);

} // namespace ptxrt::loader
