// ptxrt::dim3's conversions, and its arithmetic against that of each axis.
#include <gtest/gtest.h>
#include <ptxrt/ptxrt.hpp>
#include <random>
#include <sstream>
#include <unordered_set>

namespace ptxrt {
namespace {

static_assert(std::is_trivially_copyable_v<dim3> && std::is_standard_layout_v<dim3>);
static_assert(sizeof(dim3) == 12 && alignof(dim3) == 4 && offsetof(dim3, z) == 8);

static_assert(dim3{} == dim3(1, 1, 1) && dim3::point() == dim3{} && dim3::zero().volume() == 0);
static_assert(dim3(4, 2U) == dim3(4, 2, 1) && dim3::line(5L) == dim3(5, 1, 1));
static_assert(dim3::square(3) == dim3(3, 3, 1) && dim3::cube(3) == dim3(3, 3, 3));
static_assert(std::is_convertible_v<int, dim3> && std::is_convertible_v<size_t, dim3>);
static_assert(dim3::cube(1 << 20).volume() == uint64_t{1} << 60);
static_assert(dim3().dimensionality() == 0 && dim3(1, 9, 0).dimensionality() == 1);
static_assert(dim3(4, 4, 4) * 2 == dim3(8, 8, 8));
static_assert(ceil_div({100, 100}, {8, 16}) == dim3(13, 7));
static_assert(dim3::divides({2, 3}, {4, 9}) && !divides(dim3(4, 9), dim3(2, 3)));
static_assert(divides(dim3::zero(), 0) && !divides(0, dim3()));
static_assert(dim3(uint64_t{1} << 32 | 5).x == UINT32_MAX, "so that a launch refuses it");

template <class T>
concept is_operand = requires(dim3 axes, T other) { axes * other; } ||
                     requires(dim3 axes, T other) { other + axes; } ||
                     requires(dim3 axes, T other) { axes /= other; } ||
                     requires(dim3 axes, T other) { min(axes, other); } ||
                     requires(dim3 axes, T other) { ceil_div(other, axes); } ||
                     requires(dim3 axes, T other) { dim3::divides(other, axes); } ||
                     requires(T other) { dim3(other); };
static_assert(is_operand<int> && !is_operand<float> && !is_operand<double>);

// Only a sum, a difference or a product wraps round.
static_assert(ceil_div((uint64_t{1} << 40) + 256, dim3(256)).x == UINT32_MAX);
static_assert(!divides(dim3(0, 0, 0), uint64_t{1} << 32));

template <class T>
concept has_extremes = requires(T value) { ptxrt::min(value, value); } ||
                       requires(T value) { ptxrt::max(value, value); };
static_assert(has_extremes<dim3> && !has_extremes<int>, "max(3, 5) is not (5, 1, 1)");

static_assert(2 * key(1, -2) == key(2, -4) && (key(1, -2) *= 3U) == key(3, -6));

template <class T>
concept is_comparable = requires(dim3 axes, T other) { axes == other; } ||
                        requires(dim3 axes, T other) { other != axes; };
static_assert(is_comparable<dim3> && !is_comparable<int> && !is_comparable<uint64_t>);

class dim3_arithmetic : public testing::Test {
protected:
  /// Of any magnitude, and not zero.
  template <class T> T number() {
    const uint64_t bits = random() & std::numeric_limits<T>::max();
    return static_cast<T>(std::max<uint64_t>(bits >> random() % std::numeric_limits<T>::digits, 1));
  }
  dim3 axes() { return {number<uint32_t>(), number<uint32_t>(), number<uint32_t>()}; }

  template <class T> static uint64_t along(T value, int axis) {
    if constexpr (std::is_same_v<T, dim3>) {
      return std::array{value.x, value.y, value.z}[axis];
    } else {
      return value;
    }
  }

  template <class A, class B> static void compare(A a, B b) {
    bool all_divide = true;
    for (int axis = 0; axis < 3; ++axis) {
      const uint64_t i = along(a, axis);
      const uint64_t j = along(b, axis);
      const std::array<std::pair<dim3, uint64_t>, 7> results = {
          {{a + b, (i + j) & UINT32_MAX},
           {a - b, (i - j) & UINT32_MAX},
           {a * b, (i * j) & UINT32_MAX},
           {a / b, i / j},
           {min(a, b), std::min(i, j)},
           {max(a, b), std::max(i, j)},
           {ceil_div(a, b), i / j + (i % j != 0)}}};
      for (const auto &[ours, wanted] : results) {
        ASSERT_EQ(along(ours, axis), std::min<uint64_t>(wanted, UINT32_MAX)) << a << " and " << b;
      }
      all_divide &= j % i == 0;
    }
    EXPECT_EQ(divides(a, b), all_divide) << a << " and " << b;
  }

  template <class B> static void compare_compound(dim3 a, B b) {
    EXPECT_EQ(dim3(a) + b, (std::array{a}[0] += b));
    EXPECT_EQ(dim3(a) - b, (std::array{a}[0] -= b));
    EXPECT_EQ(dim3(a) * b, (std::array{a}[0] *= b));
    EXPECT_EQ(dim3(a) / b, (std::array{a}[0] /= b));
  }

  template <class... Scalars> void compare_with_scalars() {
    ((compare(axes(), number<Scalars>()), compare(number<Scalars>(), axes()),
      compare_compound(axes(), number<Scalars>())),
     ...);
  }

  std::mt19937_64 random{3}; // NOLINT(bugprone-random-generator-seed): repeatable
};

TEST_F(dim3_arithmetic, matches_that_of_each_axis) {
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    compare(axes(), axes());
    compare_compound(axes(), axes());
    compare_with_scalars<uint8_t, int16_t, int, unsigned, long, unsigned long long>();
  }
}

TEST(dim3, a_negative_scalar_subtracts) { EXPECT_EQ(dim3(5, 6, 7) + -2, dim3(3, 4, 5)); }

TEST(dim3, min_is_ours_beside_that_of_std) {
  using std::min;
  EXPECT_EQ(min(dim3(1, 9, 3), dim3(4, 2, 6)), dim3(1, 2, 3));
}

TEST(dim3, axes_can_be_assigned_by_number) {
  dim3 axes;
  axes[0] = 7;
  axes[2] = 9;
  EXPECT_EQ(axes, dim3(7, 1, 9));
}

TEST(dim3, prints_as_a_triple) {
  std::ostringstream out;
  out << dim3(4, 2) << key(-1, 5'000'000'000);
  EXPECT_EQ(out.str(), "(4, 2, 1)(-1, 5000000000)");
  EXPECT_EQ(to_string(dim3::cube(UINT32_MAX)), "(4294967295, 4294967295, 4294967295)");
}

TEST(dim3, small_values_hash_apart) {
  std::unordered_set<size_t> hashes;
  for (int index = 0; index < 32 * 32 * 32; ++index) {
    hashes.insert(std::hash<dim3>()({index % 32, index / 32 % 32, index / 1024}));
  }
  EXPECT_EQ(hashes.size(), 32 * 32 * 32);
}

} // namespace
} // namespace ptxrt
