// The page descriptor. The host's check of the heap decodes it too.
#pragma once

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/detail/bits.hpp>

namespace ptxrt::devicelib::heap {

inline constexpr uint32_t no_page = ~0U;

/// The state of a page, in one word, so that one atomic reads and changes it.
///
///            63  58    56    55   32 31     0
///   a slab: | class | scanned | count | cursor |
///   a run:  | kind  |         | pages |        |
///
/// `cursor` is the first slot that was never handed out, and `count` the slots that were freed
/// since. What the cursor has beyond the capacity is pending: claims that are about to be settled.
/// A late add or `scanned` bit may land on any other page. No add reaches the next field, because
/// far fewer than 2^26 threads are resident. Equal words mean equal states, so ABA does no harm.
///
/// A span's first page has its descriptor. In the others, `pages` is the distance to that page.
struct descriptor {
  static constexpr uint32_t unowned = 0; ///< Free, or being claimed or released.
  static constexpr uint32_t span_tail = 61;
  static constexpr uint32_t run_head = 62;
  static constexpr uint32_t run_tail = 63;
  static constexpr uint64_t one_freed = uint64_t{1} << 32;
  static constexpr uint64_t scanned = uint64_t{1} << 56; ///< A free here must end the slot epoch.
  static_assert(abi::class_count <= span_tail);
  static_assert(abi::max_page_count < scanned / one_freed);

  uint64_t word;

  PTXRT_HOST_DEVICE static constexpr descriptor slab(uint32_t size_class, uint32_t cursor) {
    return {join_words(size_class << 26, cursor)};
  }
  PTXRT_HOST_DEVICE static constexpr descriptor run(uint32_t kind, uint32_t pages) {
    return {join_words(kind << 26 | pages, 0)};
  }

  PTXRT_HOST_DEVICE constexpr uint32_t kind() const { return word >> 58; }
  PTXRT_HOST_DEVICE constexpr uint32_t count() const { return word % scanned / one_freed; }
  PTXRT_HOST_DEVICE constexpr uint32_t pages() const { return count(); }
  PTXRT_HOST_DEVICE constexpr uint32_t cursor() const { return word % one_freed; }
  PTXRT_HOST_DEVICE constexpr bool is_scanned() const { return (word & scanned) != 0; }
  PTXRT_HOST_DEVICE constexpr bool is_slab() const {
    return kind() != unowned && kind() < span_tail;
  }

  PTXRT_HOST_DEVICE constexpr uint32_t capacity(const abi::heap_state &heap) const {
    return heap.capacity(kind());
  }
  PTXRT_HOST_DEVICE constexpr uint32_t handed_out(const abi::heap_state &heap) const {
    return min(cursor(), capacity(heap));
  }
  PTXRT_HOST_DEVICE constexpr uint32_t fresh_slots(const abi::heap_state &heap) const {
    return capacity(heap) - handed_out(heap);
  }
  PTXRT_HOST_DEVICE constexpr uint32_t pending(const abi::heap_state &heap) const {
    return cursor() - handed_out(heap);
  }
  PTXRT_HOST_DEVICE constexpr bool has_room(const abi::heap_state &heap,
                                            uint32_t size_class) const {
    return kind() == size_class && count() + fresh_slots(heap) != 0;
  }
  PTXRT_HOST_DEVICE constexpr bool is_empty_slab(const abi::heap_state &heap) const {
    return is_slab() && count() != 0 && count() == handed_out(heap);
  }
};

} // namespace ptxrt::devicelib::heap
