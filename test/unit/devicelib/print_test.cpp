// The translation of `{}` fields, against {fmt}, which reads the same syntax.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <ptxrt/ptxrt.hpp>

namespace ptxrt {
namespace {

#define EXPECT_AS_FMT(...) EXPECT_EQ(formatted(__VA_ARGS__), fmt::format(__VA_ARGS__))

TEST(print, integers_are_as_in_fmt) {
  EXPECT_AS_FMT("{} {} {} {}", INT32_MIN, UINT32_MAX, INT64_MIN, UINT64_MAX);
  EXPECT_AS_FMT("{} {} {} {}", int8_t{-128}, uint8_t{255}, short{-3}, uint16_t{65535});
  EXPECT_AS_FMT("{:5}|{:<5}|{:>5}|{:05}|{:+}|{: }|{:-}", 1, 2, 3, -4, 5, 6L, 7);
  EXPECT_AS_FMT("{:x} {:#X} {:#o} {:#010b} {:c}", 255, 0xABCDEF012345UL, 8U, 5, 65);
}

TEST(print, floats_are_as_in_fmt) {
  EXPECT_AS_FMT("{:.3f} {:e} {:10.2E}|{:<8g}|{:+08.1f}", 1.0005F, -2.5, 1e-300, 0.25, 3.14);
  EXPECT_AS_FMT("{} {} {:.3} {:#.0f} {}", 0.1F, -1.5, 1234.5678, 2.0, 1e100);
  EXPECT_AS_FMT("{} {:F}", -HUGE_VAL, HUGE_VAL);
}

TEST(print, text_is_as_in_fmt) {
  const char *text = "50%d {}";
  EXPECT_AS_FMT("{}|{:9}|{:>9}|{:.2}|{:.3s}", text, text, text, text, "literal");
  EXPECT_AS_FMT("{} {:6}|{:>6}|{} {:3}|{:d}", true, false, true, 'a', 'b', 'c');
  EXPECT_AS_FMT("100% {{}} %s %% {{{}}} é", 1);
  EXPECT_AS_FMT("");
  EXPECT_AS_FMT("{} {:20}", static_cast<const void *>(text), static_cast<const void *>(&text));
}

TEST(print, differs_from_fmt_where_printf_does) {
  EXPECT_EQ(formatted("{} {}", 1234567.0, 1.0 / 3), "1.23457e+06 0.333333");
  EXPECT_EQ(formatted("{:x} {:x} {:#x}", -1, int8_t{-1}, 0), "ffffffff ff 0");
  EXPECT_EQ(formatted("{} {}", nullptr, static_cast<const char *>(nullptr)), "(nil) (null)");
}

enum class colour : int8_t { dark = -2 };
enum class grade : char { top = 'A' };
enum answer : bool { no, yes };

TEST(print, an_enum_is_a_number) {
  EXPECT_EQ(formatted("{} {} {:x} {}", grade::top, yes, colour::dark, 7), "65 1 fe 7");
}

TEST(print, a_field_applies_to_each_scalar_of_a_sequence) {
  const float matrix[2][2] = {{1, 2}, {3, 4}};
  const bool flags[] = {true, false};
  const char *names[] = {"a", "b"};
  EXPECT_EQ(formatted("{:.1f}", matrix), "[[1.0, 2.0], [3.0, 4.0]]");
  EXPECT_EQ(formatted("{} {} {}", flags, names, colour::dark), "[true, false] [a, b] -2");
  EXPECT_EQ(formatted("{:02} {:+}", dim3(1, 2), key(1, -2, 3, 4)), "(01, 02, 01) (+1, -2, +3, +4)");
  EXPECT_EQ(formatted("{}", std::array{key(1, 2), key(3, 4)}), "[(1, 2), (3, 4)]");
}

TEST(print, a_char_array_needs_no_terminator) {
  const struct {
    char name[3];
    char more[2];
  } record = {{'a', 'b', 'c'}, "d"};
  EXPECT_EQ(formatted("{} {:.9}", record.name, record.name), "abc abc");
}

template <class Layout> std::string text_of_names() {
  using view = grid_view<1, aggregate<char[3], char[2][4]>, Layout>;
  std::vector<std::byte> bytes(view::storage_bytes(2));
  view names(bytes.data(), 2);
  names.set(0, {{'a', 'b', 'c'}, {{'d'}, {'e', 'f', 'g'}}});
  names.template get<0>(1) = {'h'};
  return formatted("{} {} {:3}|{}", names.template get<0>(0), 1,
                   std::as_const(names).template get<0>(1), names.template get<1>(0));
}

TEST(print, a_char_array_property_is_text_in_both_layouts) {
  EXPECT_EQ(text_of_names<array_of_structs>(), "abc 1 h  |[d, efg]");
  EXPECT_EQ(text_of_names<struct_of_arrays>(), "abc 1 h  |[d, efg]");
}

TEST(print, goes_to_stdout_on_the_host) {
  testing::internal::CaptureStdout();
  print("{}-", 1);
  println("{}", 2);
  println();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1-2\n\n");
}

} // namespace
} // namespace ptxrt
