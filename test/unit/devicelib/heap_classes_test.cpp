// The heap's size classes, for every size.
#include <gtest/gtest.h>
#include <ptxrt/detail/abi/heap.hpp>

namespace ptxrt::abi {
namespace {

constexpr uint32_t largest = 1U << (max_page_shift - 1);

TEST(size_classes, each_size_gets_the_smallest_slot_that_holds_it) {
  for (uint32_t size = 1; size <= largest; ++size) {
    const uint32_t chosen = size_class(size);
    ASSERT_LT(chosen, page_class_count);
    ASSERT_GE(slot_size(chosen), size);
    ASSERT_LT(slot_size(chosen - 1), size);
    ASSERT_EQ(slot_size(chosen) % heap_alignment, 0U);
  }
}

TEST(size_classes, a_slab_holds_what_fits_in_its_page_less_at_most_part_of_a_warp) {
  for (uint32_t shift = min_page_shift; shift <= max_page_shift; ++shift) {
    heap_state heap = {};
    heap.page_shift = shift;
    for (uint32_t each = 1; each <= size_class(heap.page_size() / 2); ++each) {
      const uint32_t fitting = heap.page_size() / slot_size(each);
      ASSERT_EQ(heap.capacity(each), fitting < 256 ? fitting : fitting / 32 * 32) << each;
    }
  }
}

TEST(size_classes, every_size_from_130_bytes_fills_over_three_quarters_of_its_pages) {
  for (uint32_t shift = min_page_shift; shift <= max_page_shift; ++shift) {
    heap_state heap = {};
    heap.page_shift = shift;
    const uint64_t page = heap.page_size();
    for (uint64_t size = 130; size <= 16 * page; ++size) {
      const uint32_t chosen = heap.class_for(size);
      const uint64_t taken =
          chosen == 0 ? (size + page - 1) / page * page : slab_pages(chosen) * page;
      const uint64_t blocks = chosen == 0 ? 1 : heap.capacity(chosen);
      ASSERT_GT(4 * blocks * size, 3 * taken) << size;
      if (is_span(chosen)) {
        // Release 0.1's allocator would take a lower class for one of its own.
        ASSERT_TRUE(chosen >= 45 && chosen < class_count) << size;
        ASSERT_EQ(heap.slot_size(chosen), slot_size(size_class(size))) << size;
        ASSERT_EQ(blocks * heap.slot_size(chosen), taken) << size;
      }
    }
  }
}

TEST(size_classes, a_multiple_of_a_power_of_two_gets_slots_that_keep_that_alignment) {
  for (uint32_t alignment = heap_alignment; alignment <= largest; alignment *= 2) {
    for (uint32_t size = alignment; size <= largest; size += alignment) {
      ASSERT_EQ(slot_size(size_class(size)) % alignment, 0U) << size;
    }
  }
}

} // namespace
} // namespace ptxrt::abi
