// The parser of --only-block and --only-thread.
#include "loader/printf/call_filter.hpp"

#include "loader/support/error.hpp"

#include <gtest/gtest.h>

namespace ptxrt::loader {
namespace {

/// Which of the indices 0 to 9 pass on each axis.
std::string passing(const abi::index_range (&axes)[3]) {
  std::string text;
  for (const abi::index_range &axis : axes) {
    for (uint32_t index = 0; index < 10; ++index) {
      text += axis.contains(index) ? std::to_string(index) : "";
    }
    text += ';';
  }
  return text;
}

std::string parse_error(std::string_view block, std::string_view thread) {
  try {
    parse_filter(block, thread);
  } catch (const error &problem) {
    return problem.what();
  }
  return "accepted";
}

TEST(call_filter, each_axis_takes_an_index_a_range_or_all) {
  EXPECT_EQ(passing(parse_filter("", "3").block), "0123456789;0123456789;0123456789;");
  EXPECT_EQ(passing(parse_filter("", "3").thread), "3;0123456789;0123456789;");
  EXPECT_EQ(passing(parse_filter("2,0-1", "").block), "2;01;0123456789;");
  EXPECT_EQ(passing(parse_filter("*,0,4-7", "").block), "0123456789;0;4567;");
  EXPECT_EQ(passing(parse_filter("0-4294967295,8-4294967295,4294967295", "").block),
            "0123456789;89;;");
}

TEST(call_filter, an_error_quotes_the_text_and_says_what_is_wrong) {
  EXPECT_EQ(parse_error("1,7-3", ""),
            "cannot filter by block '1,7-3': the range 7-3 runs backwards; write 3-7");
  EXPECT_EQ(parse_error("", "4294967296"),
            "cannot filter by thread '4294967296': an index is at most 4294967295");
  EXPECT_NE(parse_error("1,2,3,4", "").find("at most three"), std::string::npos);
  for (const char *junk : {"-1", "1-", "1,", ",1", "x", "1x", "1--2", "1-2-3", "+1", "*-3", " "}) {
    EXPECT_NE(parse_error(junk, "").find("an index from 0, a range or *"), std::string::npos)
        << junk;
  }
}

TEST(call_filter, knows_when_a_launch_has_no_thread_that_passes) {
  const launch_shape shape = {.grid = {4, 2}, .block = {8, 1, 3}};
  EXPECT_TRUE(passes_any({}, shape));
  EXPECT_TRUE(passes_any(parse_filter("3-9,1", "7,*,2"), shape));
  EXPECT_FALSE(passes_any(parse_filter("4-9", ""), shape));
  EXPECT_FALSE(passes_any(parse_filter("0,0,1", ""), shape));
  EXPECT_FALSE(passes_any(parse_filter("", "0,1"), shape));
}

} // namespace
} // namespace ptxrt::loader
