// The statistics of a heap that is built by hand, and the detection of each kind of damage.

#include "loader/heap/stats.hpp"

#include <gtest/gtest.h>
#include <ptxrt/detail/abi/page_descriptor.hpp>

namespace ptxrt::loader {
namespace {

using devicelib::heap::descriptor;

/// Eight pages of 4 KiB: a slab of 64-byte slots, an empty slab, four free pages and a run of two.
struct small_heap {
  uint64_t descriptors[8] = {descriptor::slab(4, 10).word + 2 * descriptor::one_freed,
                             descriptor::slab(1, 1).word + descriptor::one_freed,
                             0,
                             0,
                             0,
                             0,
                             descriptor::run(descriptor::run_head, 2).word,
                             descriptor::run(descriptor::run_tail, 2).word};
  abi::heap_search_state search = {};
  uint32_t used_pages = 0b1100'0011;
  uint32_t freed_slots[64] = {0b1010, 0, 0, 0, 0, 0, 0, 0, 1};

  heap_stats stats() {
    const abi::heap_state state = {nullptr, descriptors, nullptr, &search, &used_pages,
                                   nullptr, freed_slots, 8,       12};
    return compute_heap_stats(state, std::as_bytes(std::span(this, 1)));
  }
};

TEST(heap_statistics, counts_slots_and_pages) {
  const heap_stats stats = small_heap().stats();
  EXPECT_TRUE(stats.damage.empty());
  EXPECT_EQ(stats.live_bytes, 8U * 64 + 2 * 4096);
  EXPECT_EQ(stats.free_bytes, 56U * 64 + 5 * 4096);
  EXPECT_EQ(stats.largest_free_run, 5U * 4096);
  EXPECT_EQ(stats.large_blocks, 1U);
  ASSERT_EQ(stats.classes.size(), 2U);
  EXPECT_EQ(stats.classes[1].slot_size, 64U);
  EXPECT_EQ(stats.classes[1].live_blocks, 8U);
}

TEST(heap_statistics, an_empty_slab_is_a_whole_free_page) {
  small_heap heap;
  // 85 slots of 48 bytes leave 16 bytes of the page over.
  heap.descriptors[1] = descriptor::slab(3, 1).word + descriptor::one_freed;
  EXPECT_EQ(heap.stats().free_bytes, 56U * 64 + 5 * 4096);
}

TEST(heap_statistics, a_span_counts_all_its_pages) {
  small_heap heap;
  // Five pages hold eight slots of 2,560 bytes. Three were handed out, and one of those is freed.
  const abi::heap_state geometry = {nullptr, nullptr, nullptr, nullptr, nullptr,
                                    nullptr, nullptr, 8,       12};
  heap.descriptors[1] = descriptor::slab(geometry.class_for(2049), 3).word + descriptor::one_freed;
  for (uint32_t tail = 1; tail < 5; ++tail) {
    heap.descriptors[1 + tail] = descriptor::run(descriptor::span_tail, tail).word;
  }
  heap.used_pages = 0xFF;
  const heap_stats stats = heap.stats();
  EXPECT_TRUE(stats.damage.empty());
  EXPECT_EQ(stats.live_bytes, 8U * 64 + 2 * 2560 + 2 * 4096);
  EXPECT_EQ(stats.free_bytes, 56U * 64 + 6 * 2560);
  EXPECT_EQ(stats.largest_free_run, 0U);
}

TEST(heap_statistics, names_each_kind_of_damage) {
  const std::pair<void (*)(small_heap &), const char *> cases[] = {
      {[](small_heap &heap) { heap.used_pages ^= 1; },
       "page 0: it has an owner, but is marked free"},
      {[](small_heap &heap) { heap.used_pages ^= 4; },
       "page 2: it has no owner, but is marked used"},
      {[](small_heap &heap) { heap.freed_slots[0] = 2; },
       "page 0: 1 slots are marked freed, but 2 are counted"},
      {[](small_heap &heap) { heap.freed_slots[0] = 0x401; },
       "page 0: slot 10 is marked freed, but was never handed out"},
      {[](small_heap &heap) { heap.descriptors[0] = descriptor::slab(40, 1).word; },
       "page 0: there is no size class 40"},
      {[](small_heap &heap) { heap.descriptors[6] -= descriptor::one_freed; },
       "page 7: it continues no run"},
      {[](small_heap &heap) { heap.descriptors[6] += descriptor::one_freed; },
       "page 7: its run passes the end of the heap"},
      {[](small_heap &heap) { heap.descriptors[7] = descriptor::slab(1, 1).word; },
       "page 7: it lies within a run, but is no part of it"},
      {[](small_heap &heap) { heap.descriptors[0] += 64; },
       "page 0: a claim on its slots was never settled"},
      {[](small_heap &heap) { heap.search.demand[4] = 64; },
       "a request is still counted as in progress"},
      {[](small_heap &heap) {
         heap.descriptors[7] = descriptor::run(descriptor::span_tail, 1).word;
       },
       "page 7: it belongs to another run than the page before it"},
      {[](small_heap &heap) {
         heap.search.classes[4].failed_epochs = heap.search.classes[4].slot_epoch = 1;
       },
       "page 0: it has room, but slots of 64 bytes are recorded as exhausted"},
      {[](small_heap &heap) { heap.search.failed_run = 3; },
       "page 4: it ends 3 free pages, but such runs are recorded as exhausted"},
  };
  for (const auto &[damage, message] : cases) {
    small_heap heap;
    damage(heap);
    const std::vector<std::string> found = heap.stats().damage;
    EXPECT_EQ(found.empty() ? "nothing" : found.front(), message);
  }
}

} // namespace
} // namespace ptxrt::loader
