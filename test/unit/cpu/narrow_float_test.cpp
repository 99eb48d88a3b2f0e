// Software rounding against the host's own conversions.
#include "narrow_float.hpp"

#include <bit>
#include <gtest/gtest.h>
#include <random>

namespace ptxrt {
namespace {

TEST(narrow_float, every_half_decodes_as_the_host_does_and_comes_back) {
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const double expected = std::bit_cast<_Float16>(static_cast<uint16_t>(bits));
    if (std::isnan(expected)) {
      ASSERT_TRUE(std::isnan(half_format.decode(bits)));
    } else {
      ASSERT_EQ(half_format.decode(bits), expected);
      ASSERT_EQ(half_format.encode(expected), bits);
    }
  }
}

TEST(narrow_float, singles_round_as_the_host_does) {
  std::mt19937_64 random(3); // NOLINT(bugprone-random-generator-seed): the cases must repeat
  for (int index = 0; index < 100000; ++index) {
    const double value = std::ldexp(static_cast<double>(static_cast<int32_t>(random())),
                                    static_cast<int>(random() % 310) - 190);
    const auto nearest = static_cast<float>(value);
    const float down = nearest <= value ? nearest : std::nextafter(nearest, -INFINITY);
    const float up = nearest >= value ? nearest : std::nextafter(nearest, INFINITY);
    ASSERT_EQ(single_format.encode(value), std::bit_cast<uint32_t>(nearest)) << value;
    ASSERT_EQ(single_format.encode(value, rounding::down), std::bit_cast<uint32_t>(down)) << value;
    ASSERT_EQ(single_format.encode(value, rounding::up), std::bit_cast<uint32_t>(up)) << value;
    ASSERT_EQ(single_format.encode(value, rounding::zero),
              std::bit_cast<uint32_t>(value < 0 ? up : down))
        << value;
  }
}

} // namespace
} // namespace ptxrt
