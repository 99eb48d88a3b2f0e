// The formatter against glibc, on seeded random conversions.
#include "format/parsed_format.hpp"

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <deque>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <random>

namespace ptxrt::format {
namespace {

struct queued_arguments {
  uint32_t word() { return double_word(); }
  uint64_t double_word() {
    const uint64_t first = values.at(0);
    values.pop_front();
    return first;
  }
  string_value string(const abi::conversion &spec) {
    const auto *text = reinterpret_cast<const char *>(double_word());
    return {std::string_view(text == nullptr ? "" : text).substr(0, spec.precision),
            text == nullptr};
  }

  std::deque<uint64_t> values;
};

std::string ours(const std::string &format, std::deque<uint64_t> values) {
  std::string text;
  text_buffer out([&](std::string_view piece) { text += piece; });
  queued_arguments arguments;
  arguments.values = std::move(values);
  parsed_format(format, grammar::extended).print(out, arguments);
  out.flush();
  EXPECT_TRUE(arguments.values.empty()) << format;
  return text;
}

template <class... Values> std::string glibc_text(const std::string &format, Values... values) {
  std::array<char, 2048> text = {};
  const int size = std::snprintf(text.data(), text.size(), format.c_str(), values...);
  return {text.data(), static_cast<size_t>(std::max(size, 0))};
}

class formatter : public testing::Test {
protected:
  static constexpr int cases = 30000;

  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[random() % choices.size()];
  }

  uint64_t some_bits() { return (random() >> random() % 64) ^ pick<uint64_t>({0, 0, UINT64_MAX}); }

  /// The flags and widths that are written in place, and the first that are not.
  std::string common_width() {
    const std::string flag = pick({"", "", "-", "0", "-0"});
    return flag + pick({std::string(), std::to_string(1 + random() % (number_room + 2))});
  }

  /// Prints `value` with random flags, width and precision before `tail`.
  template <class T> void compare(const std::string &tail, T value, uint64_t bits) {
    std::string format = "<%";
    std::deque<uint64_t> stars;
    for (uint64_t count = random() % 4; count != 0; --count) {
      format += pick({'-', '+', ' ', '#', '0', '\''});
    }
    for (const char *lead : {"", "."}) {
      const int number = static_cast<int>(random() % pick({4, 30, 30, 400}));
      if (const uint64_t form = random() % 4; form == 0) {
        format.append(lead).append("*");
        stars.push_back(number - 3);
      } else if (form == 1) {
        format.append(lead).append(number == 0 ? "" : std::to_string(number));
      }
    }
    format += tail + ">";
    const auto star = [&](size_t index) { return static_cast<int>(stars[index]); };
    const std::string expected = stars.empty()       ? glibc_text(format, value)
                                 : stars.size() == 1 ? glibc_text(format, star(0), value)
                                                     : glibc_text(format, star(0), star(1), value);
    stars.push_back(bits);
    ASSERT_EQ(ours(format, stars), expected) << format << " of " << testing::PrintToString(stars);
  }

  std::mt19937_64 random{2}; // NOLINT(bugprone-random-generator-seed): the cases must repeat
};

TEST_F(formatter, integers_match_glibc) {
  for (int index = 0; index < cases && !HasFailure(); ++index) {
    const char specifier = pick({'d', 'i', 'u', 'o', 'x', 'X', 'b'});
    const uint64_t bits = some_bits();
    compare(std::string(pick({"", "h", "hh"})) + specifier, static_cast<uint32_t>(bits), bits);
    compare(std::string(pick({"l", "ll", "j", "z", "t", "L"})) + specifier, bits, bits);
  }
}

TEST_F(formatter, floats_match_glibc) {
  for (int index = 0; index < cases && !HasFailure(); ++index) {
    // Eighths and powers of ten are where rounding has ties and carries.
    const double magnitude = pick(
        {std::bit_cast<double>(random()), static_cast<double>(random() % 8000) / 8,
         std::nextafter(std::pow(10.0, static_cast<int>(random() % 30) - 10), pick({0.0, DBL_MAX})),
         pick<double>({0.0, INFINITY, NAN, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 0.1})});
    const double value = pick({magnitude, -magnitude});
    compare(std::string(pick({"", "l"})) + pick({'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A'}), value,
            std::bit_cast<uint64_t>(value));
  }
}

TEST_F(formatter, characters_strings_and_pointers_match_glibc) {
  for (int index = 0; index < cases && !HasFailure(); ++index) {
    const uint64_t bits = some_bits();
    compare("c", static_cast<int>(bits), bits);
    compare("p", bits, bits);
    const char *text =
        pick<const char *>({"", "a", "100%d", "na\xC3\xAFve and somewhat longer", nullptr});
    compare("s", text, reinterpret_cast<uint64_t>(text));
  }
}

TEST_F(formatter, integers_match_glibc_where_their_count_of_digits_changes) {
  std::vector<uint64_t> edges = {1};
  while (edges.back() <= UINT64_MAX / 10) {
    edges.push_back(edges.back() * 10);
  }
  for (int shift = 0; shift < 64; ++shift) {
    edges.push_back(uint64_t{1} << shift);
  }
  for (const uint64_t edge : edges) {
    for (const uint64_t bits : {edge - 1, edge, edge + 1, -edge}) {
      for (const char *specifier : {"d", "u", "x"}) {
        const std::string lead = "%" + common_width();
        const std::string narrow = lead + specifier;
        const std::string wide = lead + "l" + specifier;
        ASSERT_EQ(ours(narrow, {bits}), glibc_text(narrow, static_cast<uint32_t>(bits))) << narrow;
        ASSERT_EQ(ours(wide, {bits}), glibc_text(wide, bits)) << wide;
      }
    }
  }
}

TEST_F(formatter, every_four_digits_match_glibc_in_both_halves_of_a_word) {
  for (uint32_t digits = 0; digits < 10'000; ++digits) {
    const uint32_t value = digits * 10'000 + (9'999 - digits);
    ASSERT_EQ(ours("%u %x %d", {value, value, digits}),
              glibc_text("%u %x %d", value, value, digits));
  }
}

TEST_F(formatter, fixed_point_matches_glibc_at_ties_carries_and_the_ends_of_its_range) {
  for (int index = 0; index < cases; ++index) {
    const int places = static_cast<int>(random() % (max_fixed_precision + 3));
    const auto whole = static_cast<double>(random() >> 11 >> random() % 54);
    const double unit = std::pow(10.0, -places);
    // The only ties that a double holds exactly are the odd multiples of 2^-(places + 1).
    const double edge =
        pick({std::ldexp(static_cast<double>(random() >> 11 >> random() % 54 | 1), -places - 1),
              whole + 1 - unit / 2, std::pow(10.0, random() % 17) - unit / 2,
              (static_cast<double>(random() % 1000) + 0.5) * unit,
              std::ldexp(static_cast<double>(random() >> 11), -static_cast<int>(random() % 135)),
              pick({0.0, DBL_TRUE_MIN, DBL_MIN, 0x1p-75, 0x1p-11, fixed_limit, 0x1p53, 0x1p64})});
    const double value = pick({1, -1}) * std::nextafter(edge, pick({0.0, edge, edge, DBL_MAX}));
    const std::string format = "%" + common_width() + "." + std::to_string(places) + "f|%f";
    const auto bits = std::bit_cast<uint64_t>(value);
    ASSERT_EQ(ours(format, {bits, bits}), glibc_text(format, value, value))
        << format << " of " << std::hexfloat << value;
  }
}

TEST_F(formatter, literals_of_any_length_stay_whole) {
  std::string literal;
  for (size_t length = 0; length < 150; ++length) {
    const std::string format = fmt::format("{0}%d{0}%s{0}", literal);
    ASSERT_EQ(ours(format, {length, reinterpret_cast<uint64_t>("text")}),
              glibc_text(format, static_cast<int>(length), "text"));
    literal += length % 7 == 6 ? "%%" : std::string(1, static_cast<char>('a' + length % 26));
  }
}

TEST(formatter_rules, more_conversions_than_are_written_in_place_match_glibc) {
  constexpr double longest = -0x1.fffffffffffffp51;
  std::string format;
  std::string expected;
  std::deque<uint64_t> values;
  for (; values.size() < 600; values.push_back(std::bit_cast<uint64_t>(longest))) {
    format += "%48.19f,";
    expected += glibc_text("%48.19f,", longest);
  }
  EXPECT_EQ(ours(format, values), expected);
}

TEST(formatter_rules, a_precision_past_a_doubles_last_digit_changes_nothing) {
  const double most_digits = std::nextafter(DBL_MIN, 0.0);
  for (const double value : {most_digits, DBL_MAX, HUGE_VAL}) {
    EXPECT_EQ(ours("%.9000g", {std::bit_cast<uint64_t>(value)}), glibc_text("%.9000g", value));
  }
}

TEST(formatter_rules, a_call_of_many_wide_fields_is_passed_on_in_pieces) {
  std::string format;
  queued_arguments arguments;
  for (; arguments.values.size() < 40; format += "%1000000d") {
    arguments.values.push_back(1);
  }
  size_t total = 0;
  text_buffer out([&](std::string_view piece) {
    EXPECT_LE(piece.size(), size_t{6} << 20);
    total += piece.size();
  });
  parsed_format(format, grammar::basic).print(out, arguments);
  out.flush();
  EXPECT_EQ(total, 40'000'000U);
}

TEST(formatter_rules, what_is_not_a_conversion_prints_as_written) {
  EXPECT_EQ(ours("%y %-5k %0$d %1$y %*q %", {}), "%y %-5k %0$d %1$y %*q %");
  EXPECT_EQ(ours("%hhn%d", {0x1234, 7}), "%hhn7");
  EXPECT_EQ(ours("%%|%5%|%d", {1}), glibc_text("%%|%5%|%d", 1));
}

TEST(formatter_rules, a_field_is_cut_at_one_mebibyte) {
  const std::string cut(truncation_mark);
  EXPECT_EQ(ours("%99999999999999999999d", {1}), std::string(max_field_width - 1, ' ') + "1" + cut);
  EXPECT_EQ(ours("%*d", {0x80000000, 1}), "1" + std::string(max_field_width - 1, ' ') + cut);
  EXPECT_EQ(ours("%.2000000d", {0}), std::string(max_field_width, '0') + cut);
  EXPECT_EQ(ours("%.2000000g", {std::bit_cast<uint64_t>(0.5)}), "0.5");
}

} // namespace
} // namespace ptxrt::format
