// thread_context's ids, and the ranges of grid_stride.
#include "every_thread.hpp"

#include <gtest/gtest.h>
#include <iterator>
#include <ptxrt/ptxrt.hpp>

namespace ptxrt {
namespace {

static_assert(std::is_trivially_copyable_v<thread_context>);
static_assert(thread_context().linear_thread_id() == 0 && thread_context().thread_count() == 1);
static_assert(std::input_iterator<strided_range<int>::iterator>);

TEST(thread_context, ids_past_32_bits_are_right) {
  const thread_context last = {
      {1023, 0, 0}, {INT32_MAX - 1, 65534, 99}, 1024, {INT32_MAX, 65535, 100}};
  EXPECT_EQ(last.global_thread_id(), 2'199'023'254'527U);
  EXPECT_EQ(last.global_thread_id_2d(), key(2'199'023'254'527, 65534));
  EXPECT_EQ(last.global_thread_id_3d(), key(2'199'023'254'527, 65534, 99));
  EXPECT_EQ(last.thread_count(), uint64_t{INT32_MAX} * 65535 * 100 * 1024);
  EXPECT_EQ(last.linear_thread_id(), last.thread_count() - 1);

  const thread_context tall = {{0, 15, 63}, {0, 65534, 65534}, {1, 16, 64}, {1, 65535, 65535}};
  EXPECT_EQ(tall.linear_thread_id(), uint64_t{65535} * 65535 * 1024 - 1);
  EXPECT_EQ(tall.global_thread_id_3d(), key(0, 65535 * 16 - 1, 65535 * 64 - 1));
}

TEST(thread_context, linear_ids_count_the_threads_block_by_block) {
  uint64_t next = 0;
  for_each_thread({3, 4, 2}, {5, 2, 3}, [&](const thread_context &thread) {
    EXPECT_EQ(thread.linear_thread_id(), next++);
    EXPECT_EQ(thread.thread_count(), 720);
  });
}

TEST(thread_context, prints_its_place) {
  EXPECT_EQ(to_string(thread_context{{28, 0, 0}, {1, 0, 0}, 32, {4, 2}}),
            "block (1, 0, 0) of (4, 2, 1), thread (28, 0, 0) of (32, 1, 1)");
}

TEST(grid_stride, gives_each_index_to_one_thread) {
  for (const int n : {-5, 0, 1, 719, 720, 721, 5000}) {
    std::vector<int> whole(std::max(n, 0));
    std::vector<int> along_x = whole;
    for_each_thread({3, 4, 2}, {5, 2, 3}, [&](const thread_context &thread) {
      for (const int index : grid_stride(n, thread)) {
        ++whole.at(index);
      }
      for (const int index : grid_stride_x(n, thread)) {
        ++along_x.at(index);
      }
    });
    EXPECT_EQ(whole, std::vector(whole.size(), 1));
    EXPECT_EQ(along_x, std::vector(whole.size(), 4 * 2 * 2 * 3));
  }
}

TEST(grid_stride, ends_at_the_largest_int) {
  std::vector<int> seen;
  for (const int index : grid_stride(INT32_MAX, {{7, 0, 0}, dim3::zero(), 1024, 1'500'000})) {
    seen.push_back(index);
    ASSERT_LT(seen.size(), 5);
  }
  EXPECT_EQ(seen, (std::vector{7, 1'536'000'007}));
}

} // namespace
} // namespace ptxrt
