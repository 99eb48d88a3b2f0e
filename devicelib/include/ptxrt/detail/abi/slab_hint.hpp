// A hint says which slab to try first. The host's check of the heap decodes it too.
#pragma once

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/detail/bits.hpp>

namespace ptxrt::devicelib::heap {

/// The slab that some warps allocate from, and how often they have had to move to another.
///
///    31   25     24    23   0
///   | refills | opening | page |
struct slab_hint {
  /// One thread is opening a page for this hint. The others wait for it: if each opened its own, a
  /// large launch would fill the heap with nearly empty slabs.
  static constexpr uint32_t opening = abi::max_page_count + 1;
  static constexpr uint32_t one_refill = opening * 2;
  static constexpr uint32_t refills_per_doubling = 4;
  static constexpr uint32_t max_refills = 10 * refills_per_doubling;

  uint32_t word;

  PTXRT_HOST_DEVICE constexpr uint32_t page() const { return word % opening; }
  PTXRT_HOST_DEVICE constexpr uint32_t refills() const { return word / one_refill; }
  PTXRT_HOST_DEVICE constexpr bool is_opening() const { return (word & opening) != 0; }
  PTXRT_HOST_DEVICE constexpr uint32_t moved_to(uint32_t page) const {
    return min(refills() + 1, max_refills) * one_refill | page;
  }
};

} // namespace ptxrt::devicelib::heap
