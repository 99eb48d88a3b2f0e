// Each linearizer maps keys one to one into its storage, in its documented order.
#include <gtest/gtest.h>
#include <ptxrt/ptxrt.hpp>
#include <random>

namespace ptxrt {
namespace {

/// The key that is `index`th with the first axis fastest.
template <size_t Rank> key<Rank> nth_key(key<Rank> shape, uint64_t index) {
  key<Rank> position;
  for (size_t axis = 0; axis < Rank; ++axis) {
    position[axis] = static_cast<int64_t>(index % shape[axis]);
    index /= shape[axis];
  }
  return position;
}

template <class Linearizer, size_t Rank> void expect_one_to_one(std::mt19937 &random) {
  constexpr std::array longest = {0, 3000, 70, 20, 9, 6};
  for (int round = 0; round < 40; ++round) {
    key<Rank> shape;
    for (size_t axis = 0; axis < Rank; ++axis) {
      shape[axis] = static_cast<int64_t>(random() % longest[Rank]) + (round == 0 ? 0 : 1);
    }
    shape[0] = round == 0 ? 0 : shape[0];
    const typename Linearizer::template mapping<Rank> mapping(shape);
    std::vector<bool> is_taken(mapping.storage_size());
    ASSERT_EQ(is_taken.empty(), shape.volume() == 0) << shape;
    for (uint64_t index = 0; index < shape.volume(); ++index) {
      const uint64_t id = mapping.linear_id(nth_key(shape, index));
      ASSERT_TRUE(id < is_taken.size() && !is_taken[id])
          << nth_key(shape, index) << " of " << shape;
      is_taken[id] = true;
    }
  }
}

template <class Linearizer> class any_linearizer : public testing::Test {};
using linearizers = testing::Types<first_axis_fastest, last_axis_fastest, first_axis_fastest_32,
                                   last_axis_fastest_32, tiled<4>, tiled<3>, morton>;
TYPED_TEST_SUITE(any_linearizer, linearizers, );

TYPED_TEST(any_linearizer, is_one_to_one_within_its_storage) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
  expect_one_to_one<TypeParam, 1>(random);
  expect_one_to_one<TypeParam, 2>(random);
  expect_one_to_one<TypeParam, 3>(random);
  expect_one_to_one<TypeParam, 4>(random);
  expect_one_to_one<TypeParam, 5>(random);
}

TEST(linearizer, tiles_may_have_unequal_sides) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): repeatable
  expect_one_to_one<tiled<8, 3, 1>, 3>(random);
  const tiled<4, 2>::mapping<2> mapping({10, 5});
  EXPECT_EQ(mapping.storage_size(), 12 * 6);
  // The second tile of the second row of three, and there the third cell of the second row.
  EXPECT_EQ(mapping.linear_id({6, 3}), (3 + 1) * 8 + 4 + 2);
}

TEST(linearizer, strides_are_those_of_a_c_array) {
  const uint64_t offset = 3 * sizeof(char[6][7]) + 2 * sizeof(char[7]) + 4;
  EXPECT_EQ(last_axis_fastest::mapping<3>({5, 6, 7}).linear_id({3, 2, 4}), offset);
  EXPECT_EQ(first_axis_fastest::mapping<3>({7, 6, 5}).linear_id({4, 2, 3}), offset);
  EXPECT_EQ(last_axis_fastest_32::mapping<3>({5, 6, 7}).linear_id({3, 2, 4}), offset);
  EXPECT_EQ(first_axis_fastest_32::mapping<3>({7, 6, 5}).linear_id({4, 2, 3}), offset);
}

TEST(linearizer, ids_pass_32_bits) {
  const key<3> shape = {4096, 4096, 4096};
  const uint64_t last = (uint64_t{1} << 36) - 1;
  EXPECT_EQ(first_axis_fastest::mapping<3>(shape).linear_id(shape - 1), last);
  EXPECT_EQ(last_axis_fastest::mapping<3>(shape).linear_id(shape - 1), last);
  EXPECT_EQ(tiled<8>::mapping<3>(shape).linear_id(shape - 1), last);
  EXPECT_EQ(morton::mapping<1>(last + 1).linear_id(last), last);
}

template <size_t Rank> void expect_interleaved_bits(std::mt19937_64 &random) {
  constexpr size_t bits = 63 / Rank;
  const morton::mapping<Rank> mapping(key<Rank>::filled(int64_t{1} << bits));
  for (int round = 0; round < 1000; ++round) {
    const uint64_t id = random() >> (64 - bits * Rank);
    key<Rank> position;
    for (size_t bit = 0; bit < bits * Rank; ++bit) {
      position[bit % Rank] |= static_cast<int64_t>(id >> bit & 1) << bit / Rank;
    }
    ASSERT_EQ(mapping.linear_id(position), id) << position;
  }
}

TEST(linearizer, morton_interleaves_bits) {
  std::mt19937_64 random(3); // NOLINT(bugprone-random-generator-seed): repeatable
  expect_interleaved_bits<2>(random);
  expect_interleaved_bits<3>(random);
  expect_interleaved_bits<4>(random);
  expect_interleaved_bits<7>(random);
}

TEST(linearizer, morton_does_not_pad_a_thin_shape_to_a_cube) {
  EXPECT_EQ(morton::mapping<3>({1000, 1000, 3}).storage_size(), 1000 * 1000 * 4);
}

} // namespace
} // namespace ptxrt
