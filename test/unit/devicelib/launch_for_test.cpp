// launch_for gives each key of a box to exactly one thread.
#include "every_thread.hpp"

#include <gtest/gtest.h>
#include <ptxrt/ptxrt.hpp>
#include <random>
#include <unordered_set>

namespace ptxrt {
namespace {

static_assert(std::is_trivially_copyable_v<box_launch<4>>);
static_assert(launch_for(key(0), key(999)).grid == dim3(4));
static_assert(launch_for(key(0), key(999), 100).block == dim3(100));
static_assert(launch_for(key(0, 0, 0), key(99, 99, 99), 192).block == dim3(192));

template <size_t Rank>
void expect_each_key_once(key<Rank> first, key<Rank> last, uint32_t threads, warp_axis lanes) {
  SCOPED_TRACE(formatted("{} to {} in blocks of {}", first, last, threads));
  const box_launch<Rank> box(first, last, threads, lanes);
  ASSERT_TRUE(box.block.x >= 1 && box.block.volume() <= threads);
  ASSERT_TRUE(box.grid.x >= 1 && box.grid.y == 1 && box.grid.z == 1);
  uint64_t wanted = 1;
  for (size_t axis = 0; axis < Rank; ++axis) {
    wanted *= std::max<int64_t>(last[axis] - first[axis] + 1, 0);
  }
  std::unordered_set<key<Rank>> seen;
  bool is_right = true;
  for_each_thread(box.grid, box.block, [&](const thread_context &thread) {
    if (const optional_key<Rank> at = box.key_of(thread)) {
      is_right &= seen.insert(*at).second;
      for (size_t axis = 0; axis < Rank; ++axis) {
        is_right &= first[axis] <= (*at)[axis] && (*at)[axis] <= last[axis];
      }
    }
  });
  EXPECT_TRUE(is_right);
  EXPECT_EQ(seen.size(), wanted);
  EXPECT_EQ(box.empty(), wanted == 0);
  EXPECT_LE(box.grid.volume() * box.block.volume(), std::max<uint64_t>(wanted << Rank, 1));
}

template <size_t Rank> void try_random_boxes(std::mt19937_64 &random) {
  constexpr std::array longest = {0, 5000, 150, 35, 14, 9, 6};
  for (int round = 0; round < 100 && !testing::Test::HasFailure(); ++round) {
    key<Rank> first;
    key<Rank> last;
    for (size_t axis = 0; axis < Rank; ++axis) {
      first[axis] = static_cast<int64_t>(random()) >> (1 + random() % 63);
      last[axis] = first[axis] + static_cast<int64_t>(random() % longest[Rank]) - 1;
    }
    const uint32_t threads = round % 2 == 0 ? 256 : 1 + random() % 1024;
    expect_each_key_once(first, last, threads, random() % 2 ? warp_axis::first : warp_axis::last);
  }
}

TEST(launch_for, visits_each_key_of_a_random_box_once) {
  std::mt19937_64 random(4); // NOLINT(bugprone-random-generator-seed): repeatable
  try_random_boxes<1>(random);
  try_random_boxes<2>(random);
  try_random_boxes<3>(random);
  try_random_boxes<4>(random);
  try_random_boxes<6>(random);
}

TEST(launch_for, serves_boxes_longer_than_a_grid_may_be) {
  expect_each_key_once<3>({0, 0, 0}, {0, 70'000, 1}, 1, warp_axis::first);
  expect_each_key_once<3>({0, 0, -70'000}, {1, 0, 70'000}, 2, warp_axis::first);
}

TEST(launch_for, serves_the_ends_of_the_range_of_keys) {
  expect_each_key_once<2>({INT64_MAX - 40, INT64_MIN}, {INT64_MAX, INT64_MIN + 9}, 64,
                          warp_axis::first);
}

TEST(launch_for, the_last_block_of_a_huge_box_has_its_last_key) {
  std::mt19937_64 random(5); // NOLINT(bugprone-random-generator-seed): repeatable
  for (int round = 0; round < 10'000; ++round) {
    const uint64_t x = 1 + (random() >> (34 + random() % 30));
    const uint64_t y = 1 + random() % (INT32_MAX / x);
    const key<3> last = key(x, y, INT32_MAX / x / y) - 1;
    const box_launch<3> box = launch_for(key<3>(), last, 1);
    ASSERT_EQ(box.grid.x, (last + 1).volume());
    ASSERT_EQ(*box.key_of({dim3::zero(), {box.grid.x - 1, 0, 0}, box.block, box.grid}), last);
  }
}

TEST(launch_for, what_cannot_be_launched_is_past_the_limits) {
  EXPECT_GT(launch_for(key(INT64_MIN), key(INT64_MAX)).grid.x, INT32_MAX);
  EXPECT_GT(launch_for(key<4>(), key<4>::filled(int64_t{1} << 20)).grid.x, INT32_MAX);
  EXPECT_EQ(launch_for(key(0), key(9), 0).block.x, 0);
}

template <class Linearizer> void expect_a_warp_to_be_contiguous() {
  std::vector<float> cells(64 * 64 * 64);
  const grid_view<3, aggregate<float>, struct_of_arrays, Linearizer> view(cells.data(),
                                                                          {64, 64, 64});
  const box_launch<3> box = view.launch_for_all();
  for (uint32_t lane = 0; lane < 32; ++lane) {
    EXPECT_EQ(view.linear_id(*box.key_of({{lane, 0, 0}, dim3::zero(), box.block, box.grid})), lane);
  }
}

TEST(launch_for, a_view_lays_warps_along_its_fastest_axis) {
  expect_a_warp_to_be_contiguous<first_axis_fastest>();
  expect_a_warp_to_be_contiguous<last_axis_fastest>();
}

} // namespace
} // namespace ptxrt
