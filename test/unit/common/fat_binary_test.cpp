// The reader of fat binaries, on containers that are built here from the format's offsets.
// test/cli/commands/fat_binary.test has those of NVIDIA's tools.
#include "../../fuzz/fat_binary_target.hpp"
#include "../host_fixture.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <lz4.h>
#include <random>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

namespace ptxrt::fatbin {
namespace {

constexpr uint64_t lz4 = 0x2000;
constexpr uint64_t zstd = 0x8000;
constexpr uint64_t a_variant = 0x100000;
constexpr uint64_t f_variant = 0x200000;

template <class T> std::string with_field(std::string bytes, size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof(value));
  return bytes;
}

std::string make_entry(std::string text, uint32_t sm, uint64_t flags = 0, uint16_t kind = 1) {
  text.push_back('\0');
  std::string payload = text;
  if ((flags & (lz4 | zstd)) != 0) {
    payload.resize(text.size() + 200);
    payload.resize((flags & zstd) != 0
                       ? ZSTD_compress(payload.data(), payload.size(), text.data(), text.size(), 3)
                       : LZ4_compress_default(text.data(), payload.data(),
                                              static_cast<int>(text.size()),
                                              static_cast<int>(payload.size())));
  }
  std::string header = with_field<uint32_t>(with_field(std::string(80, '\0'), 0, kind), 4, 80);
  header = with_field<uint32_t>(header, 16, payload.size());
  payload.resize((payload.size() + 7) / 8 * 8);
  header = with_field(with_field(header, 8, payload.size()), 28, sm);
  return with_field(with_field(header, 40, flags), 56, text.size()) + payload;
}

std::string make_container(const std::string &entries) {
  return with_field(std::string("\x50\xED\x55\xBA\1\0\x10\0........", 16), 8, entries.size()) +
         entries;
}

std::string refusal(const std::string &image) {
  try {
    return "accepted " + ptx_for(image, 90);
  } catch (const error &problem) {
    return problem.what();
  }
}

constexpr const char *ptx_header = ".version 8.0\n.target sm_80\n.address_size 64\n";

// Each has a line table with an inlined call, a DWARF section, and its own `count`. The first uses
// `twice` before its definition, and the second declares `seed` and `base` after theirs.
constexpr const char *debug_sections = R"(
.file 1 "unit.cu"
.section .debug_str { $L__info_string0: .b8 102, 0 }
.section .debug_abbrev { $L__abbreviations: .b8 0 }
)";
constexpr const char *first_unit = R"(
.extern .func (.param .b32 r) twice(.param .b32 x);
.extern .global .u32 out;
.visible .global .u32 seed = 20;
.global .u32 count = 1;
.weak .func (.reg .b32 r) base() { ld.global.u32 r, [count]; ret; }
.visible .entry compute() .maxntid 1 {
  .reg .b32 v;
  .param .b32 x, y;
  .loc 1 3 0
  .loc 1 7 0, function_name $L__info_string0, inlined_at 1 3 0
  call (v), base;
  st.param.b32 [x], v;
  call (y), twice, (x);
  ld.param.b32 v, [y];
  st.global.u32 [out], v;
})";
constexpr const char *second_unit = R"(
.extern .global .u32 seed;
.visible .global .u32 out;
.global .u32 count = 300;
.weak .func (.reg .b32 r) base();
.visible .func (.param .b32 r) twice(.param .b32 x) {
  .reg .b32 a, b;
  .loc 1 4 0
  .loc 1 9 0, function_name $L__info_string0, inlined_at 1 4 0
  ld.param.b32 a, [x];
  call (b), base;
  add.u32 a, a, b;
  ld.global.u32 b, [seed];
  add.u32 a, a, b;
  ld.global.u32 b, [count];
  add.u32 a, a, b;
  st.param.b32 [r], a;
}
.weak .func (.reg .b32 r) base() { mov.u32 r, 5000; ret; })";

std::string unit_text(const char *items) {
  return ptx_header + std::string(items) + debug_sections;
}

/// The PTX of a program that was linked for sm_80 from these units.
std::string linked_ptx(const std::vector<std::string> &units) {
  const std::string cubin = make_container(make_entry("\177ELF", 80, 0, 2));
  std::vector<const void *> list(units.size() + 1);
  std::ranges::transform(units, list.begin(), [](const std::string &each) { return each.data(); });
  const fuzz::fat_binary_wrapper wrapper = {
      .version = 2, .data = cubin.data(), .units = list.data()};
  return ptx_at(&wrapper, 90);
}

std::vector<std::string> two_units() {
  return {make_container(make_entry(unit_text(first_unit), 80, zstd)),
          make_container(make_entry(unit_text(second_unit), 80))};
}

TEST(fat_binary, gives_its_text_from_any_packing_and_through_a_wrapper) {
  for (const uint64_t flags : {uint64_t{0}, lz4, zstd}) {
    const std::string image = make_container(make_entry(first_unit, 80, flags));
    const fuzz::fat_binary_wrapper wrapper = {.data = image.data()};
    EXPECT_EQ(ptx_for(image, 90), first_unit);
    EXPECT_EQ(ptx_at(image.data(), 90), first_unit);
    EXPECT_EQ(ptx_at(&wrapper, 90), first_unit);
  }
}

TEST(fat_binary, gives_the_newest_ptx_that_the_device_runs_or_else_the_oldest) {
  const std::string image = make_container(
      make_entry("90", 90) + make_entry("100f", 100, f_variant) + make_entry("cubin", 86, 0, 2) +
      make_entry("75", 75) + make_entry("90a", 90, a_variant) + make_entry("IR", 89, 0, 8));
  for (const auto &[device, wanted] :
       {std::pair(70, "75"), {75, "75"}, {89, "75"}, {90, "90a"}, {103, "100f"}, {120, "90"}}) {
    EXPECT_EQ(ptx_for(image, device), wanted) << device;
  }
  EXPECT_EQ(describe(image),
            "PTX for sm_90, sm_100f, sm_75, sm_90a; machine code for sm_86; other code for sm_89");
}

TEST(fat_binary, says_what_is_damaged) {
  const std::string plain = make_container(make_entry("some text", 75));
  const std::string packed = make_container(make_entry("some text", 75, zstd));
  const std::string fast = make_container(make_entry("some text", 75, lz4));
  for (const auto &[image, reason] : std::initializer_list<std::pair<std::string, const char *>>{
           {plain.substr(0, 10), "header is cut short: it needs 16 bytes, and 10 are left"},
           {plain.substr(0, 100), "binary is cut short: it needs 112 bytes, and 100 are left"},
           {with_field<uint16_t>(plain, 4, 2), "has version 2"},
           {with_field<uint16_t>(plain, 6, 0), "its header claims only 0 bytes"},
           {with_field(plain, 8, UINT64_MAX), "the limit is 4 GiB"},
           {with_field(plain, 16 + 4, 0), "entry 1 of the fat binary is damaged"},
           {with_field(plain, 16 + 8, UINT64_MAX - 79), "entry 1 of the fat binary is cut short"},
           {with_field(plain, 16 + 82, '\0'), "PTX for sm_75 is damaged: it is not text"},
           {with_field(packed, 16 + 16, 4000), "compressed data is longer than its entry"},
           {with_field(packed, 16 + 56, uint64_t{1} << 40), "the limit is 256 MiB"},
           {with_field(fast, 16 + 56, uint64_t{1} << 20), "cannot expand to 1048576"},
           {with_field(packed, 16 + 56, 11), "it expands to 10 bytes, and not to 11"},
           {with_field(packed, 16 + 80, 0), "zstd reports"},
           {with_field(fast, 16 + 80, -1), "not valid LZ4"},
           {plain + plain, "several fat binaries"},
           {make_container(""), "has no PTX, and holds nothing"}}) {
    EXPECT_NE(refusal(image).find(reason), std::string::npos) << refusal(image);
  }
}

TEST(fat_binary, in_memory_is_not_read_past_its_mapping) {
  const size_t page = sysconf(_SC_PAGESIZE);
  char *const start = static_cast<char *>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  make_container(make_entry(std::string(page, ' '), 75)).copy(start, page);
  munmap(start + page, page);
  EXPECT_THROW(ptx_at(start, 90), error);
  munmap(start, page);
}

TEST(fat_binary, units_link_into_a_module_that_runs) {
  // As libcudadevrt is: its only PTX is for a later architecture than the program's.
  std::vector<std::string> units = two_units();
  units.push_back(make_container(make_entry("not to be read", 121)));
  const device gpu("cpu");
  const ptxrt::module program(gpu, make_container(make_entry(linked_ptx(units), 80, lz4)));
  program.find_kernel("compute").launch({1, 1});
  EXPECT_EQ(program.find_variable<int>("out").read(), std::vector{1 + 1 + 20 + 300});

  units.back() = make_container(make_entry("\177ELF", 80, 0, 2));
  EXPECT_THROW(linked_ptx(units), error);
  EXPECT_THROW(linked_ptx({units[0], units[1], units[1]}), error);
}

TEST(fat_binary, units_link_into_ptx_that_ptxas_accepts) {
  if (!std::filesystem::exists(PTXRT_PTXAS)) {
    GTEST_SKIP() << "there is no ptxas";
  }
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
  std::FILE *const ptxas = popen("'" PTXRT_PTXAS "' -lineinfo -arch sm_90 -o /dev/null -", "w");
  std::fputs(linked_ptx(two_units()).c_str(), ptxas);
  EXPECT_EQ(pclose(ptxas), 0);
}

TEST(fat_binary, that_is_changed_at_random_is_read_or_refused) {
  const std::string small = unit_text(".entry k() { ret; }");
  const std::array seeds = {make_container(make_entry(small, 75, lz4) + make_entry("", 75, 0, 2)),
                            make_container(make_entry(small, 80, zstd) + make_entry(small, 100)),
                            two_units()[0] + two_units()[1]};
  std::mt19937_64 random(5); // NOLINT(bugprone-random-generator-seed): the cases must repeat
  constexpr int runs = 1500;
  int accepted = 0;
  for (int run = 0; run < runs; ++run) {
    std::string input = seeds[run % seeds.size()];
    for (uint64_t count = 1 + random() % 3; count != 0; --count) {
      input[random() % input.size()] = static_cast<char>(random() % 2 == 0 ? random() : ' ');
    }
    accepted += fuzz::check_fat_binary_input(input) ? 1 : 0;
  }
  EXPECT_GT(accepted, runs / 10);
  EXPECT_LT(accepted, runs * 9 / 10);
}

} // namespace
} // namespace ptxrt::fatbin
