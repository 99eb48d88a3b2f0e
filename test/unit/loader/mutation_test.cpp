// The fuzzers' checks, on seeded mutations of valid inputs.
#include "../../fuzz/format_target.hpp"
#include "../../fuzz/ring_target.hpp"

#include <gtest/gtest.h>
#include <random>

namespace ptxrt::fuzz {
namespace {

class mutation : public testing::Test {
protected:
  /// Overwrites up to four bytes, half of them with one of `likely`.
  std::string mutated(std::string input, std::string_view likely) {
    for (uint64_t count = 1 + random() % 4; count != 0; --count) {
      const char letter =
          random() % 2 == 0 ? likely[random() % likely.size()] : static_cast<char>(random());
      input[random() % input.size()] = letter;
    }
    return input;
  }

  std::mt19937_64 random{3}; // NOLINT(bugprone-random-generator-seed): the cases must repeat
};

TEST_F(mutation, a_changed_format_matches_glibc_and_the_devices_count_of_words) {
  constexpr int runs = 5000;
  int compared = 0;
  for (int run = 0; run < runs; ++run) {
    std::string input = mutated("%-8d|%08.3f%%%#llx %.5s%+12e", "%%%.-+ #0159hlzdixcspfga");
    input.push_back('\0');
    for (int word = 0; word < 12; ++word) {
      input += bytes_of(static_cast<uint32_t>(random()));
    }
    compared += check_format_input(input) ? 1 : 0;
  }
  EXPECT_GT(compared, runs / 4);
}

TEST_F(mutation, a_changed_record_is_printed_or_reported_under_any_options) {
  const ring_result valid = check_ring_input(valid_input());
  ASSERT_EQ(valid.text, "7  1.50|8 -2.50|text  \n%d%\n%d%\n");
  ASSERT_EQ(valid.diagnostics,
            "t:21: te: block: [0,0,0], thread: [1,0,0] Assertion `text` failed.\n");

  constexpr int runs = 2000;
  int damaged = 0;
  for (int run = 0; run < runs; ++run) {
    std::string input = mutated(valid_input(), std::string_view("\0\1\xFF%s*\n", 7));
    input[0] = static_cast<char>(run);
    damaged += check_ring_input(input).diagnostics.find("damaged") == std::string::npos ? 0 : 1;
  }
  EXPECT_GT(damaged, runs / 10);
  EXPECT_LT(damaged, runs * 9 / 10);
}

TEST(corrupt_record, overlapping_strings_cannot_multiply_its_output) {
  constexpr uint32_t strings = 200;
  constexpr uint32_t size = sizeof(abi::record_header) + strings * (2 + 8);
  std::string format;
  std::vector<uint32_t> places;
  for (uint32_t count = 0; count < strings; ++count) {
    format += "%s";
    places.insert(places.end(), {0, size});
  }
  const ring_result result = check_ring_input('\0' + input_for({.lanes = 1}, format, places));
  EXPECT_EQ(result.text.size(), size + (strings - 1) * format::truncation_mark.size());
  EXPECT_NE(result.diagnostics.find("1 printf call(s) were cut"), std::string::npos);
}

} // namespace
} // namespace ptxrt::fuzz
