// The line options: on made-up records against a plain model, and through the host API.
#include "../host_fixture.hpp"
#include "loader/printf/record_printer.hpp"
#include "loader/rewrite/kernel_ids.hpp"

#include <fstream>
#include <numeric>
#include <random>
#include <set>
#include <sstream>

namespace ptxrt::loader {
namespace {

std::vector<std::string> lines_of(const std::string &text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

/// Random warps' calls, in blocks of 64 threads, and what each thread has printed.
struct random_calls {
  explicit random_calls(const line_options &settings, uint32_t seed, int records = 300)
      : printer({[this](std::string_view piece) { text += piece; },
                 [this](std::string_view piece) { diagnostics += piece; }},
                settings) {
    const std::array<std::string, 6> texts = {"a",       "b\n", "\n",
                                              "c\nd\ne", "",    std::string(300, 'f') + "\n"};
    std::mt19937 random(seed);
    const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
    for (int record = 0; record < records; ++record) {
      add({.lanes = below(2) == 0 ? 1U << below(32) : below(UINT32_MAX) | 1,
           .launch = 7 + below(2),
           .block_x = below(2) << 30,
           .block_y = static_cast<uint16_t>(below(2)),
           .first_thread = static_cast<uint16_t>(32 * below(2))},
          texts[below(texts.size())]);
    }
    early_text = text;
    printer.deliver_all();
  }

  void add(abi::record_header header, const std::string &format) {
    header.format_size = format.size();
    header.block_dim_x = 64;
    header.block_dim_y = 1;
    header.flags = abi::record_has_no_arguments;
    std::string bytes =
        std::string(reinterpret_cast<const char *>(&header), sizeof header) + format;
    bytes.resize(size_t{abi::words_for(bytes.size())} * 4);
    printer.print(std::as_bytes(std::span(bytes)));
    printer.deliver_ready();
    for (uint32_t lane = 0; lane < 32; ++lane) {
      if ((header.lanes >> lane & 1) != 0) {
        by_thread[{header.launch, header.block_y, header.block_x, header.first_thread + lane}] +=
            format;
        calls.push_back(format);
      }
    }
  }

  std::vector<std::string> sorted_with_prefixes() const {
    std::vector<std::string> lines;
    for (const auto &[who, printed] : by_thread) {
      for (const std::string &line : lines_of(printed)) {
        lines.push_back(
            fmt::format("[block ({},{},0) thread ({},0,0)] {}", who[2], who[1], who[3], line));
      }
    }
    return lines;
  }

  std::string text;
  std::string early_text; ///< What was delivered before the report.
  std::string diagnostics;
  record_printer printer;
  std::map<std::array<uint32_t, 4>, std::string> by_thread;
  std::vector<std::string> calls;
};

std::multiset<std::string> in_any_order(const std::vector<std::string> &lines) {
  return {lines.begin(), lines.end()};
}

TEST(lines, are_joined_and_sorted) {
  for (uint32_t seed = 0; seed < 5; ++seed) {
    const random_calls sorted({.prefix = true, .sort = true}, seed);
    EXPECT_EQ(lines_of(sorted.text), sorted.sorted_with_prefixes());
    EXPECT_EQ(sorted.early_text + sorted.diagnostics, "");

    const random_calls streamed({.prefix = true}, seed);
    EXPECT_EQ(in_any_order(lines_of(streamed.text)), in_any_order(sorted.sorted_with_prefixes()));
    EXPECT_NE(streamed.early_text, "");
  }
}

TEST(lines, stay_whole_when_sorted_in_parts) {
  const random_calls run({.prefix = true, .sort = true, .hold_limit = 100'000}, 1, 1000);
  EXPECT_EQ(in_any_order(lines_of(run.text)), in_any_order(run.sorted_with_prefixes()));
  EXPECT_EQ(lines_of(run.diagnostics).size(), 1);
  EXPECT_NE(run.diagnostics.find("sorted in parts"), std::string::npos);
}

TEST(lines, that_are_unfinished_or_huge_lose_no_character_at_the_limit) {
  random_calls run({.sort = true, .hold_limit = 1000}, 0, 0);
  run.add({.lanes = 3}, std::string(5000, 'x'));
  run.printer.deliver_all();
  EXPECT_EQ(lines_of(run.text), std::vector(2, std::string(5000, 'x')));
  EXPECT_NE(run.diagnostics.find("ended early"), std::string::npos);
}

TEST(lines, are_all_counted_when_collapsed) {
  for (const size_t limit : {size_t{1} << 30, size_t{70'000}}) {
    const random_calls run({.collapse = true, .hold_limit = limit}, 2, 2000);
    std::map<std::string, uint64_t> wanted;
    std::set<std::pair<uint32_t, std::string>> distinct;
    for (const auto &[who, printed] : run.by_thread) {
      for (const std::string &line : lines_of(printed)) {
        ++wanted[line];
        distinct.emplace(who[0], line);
      }
    }
    std::map<std::string, uint64_t> got;
    for (const std::string &line : lines_of(run.text)) {
      got[line.substr(line.find("] ") + 2)] += std::stoull(line.substr(1));
    }
    EXPECT_EQ(got, wanted);
    const bool is_in_parts = run.diagnostics.find("collapsed in parts") != std::string::npos;
    EXPECT_EQ(is_in_parts, limit == 70'000);
    EXPECT_EQ(lines_of(run.text).size() == distinct.size(), !is_in_parts);
  }
}

/// The writer tests text sixteen bytes at a time for what needs an escape.
TEST(lines, in_json_are_escaped_at_any_position) {
  const std::map<char, std::string> escapes = {
      {'"', R"(\")"}, {'\\', R"(\\)"}, {'\x1f', R"(\u001f)"}, {'\x80', "\uFFFD"}, {'\x7f', "\x7f"}};
  random_calls run({.json = true}, 0, 0);
  for (size_t size = 1; size < 50; ++size) {
    for (size_t at = 0; at < size; ++at) {
      for (const auto &[letter, escaped] : escapes) {
        const std::string before(at, ' ');
        const std::string after(size - at - 1, '~');
        run.text.clear();
        run.add({.lanes = 1}, fmt::format("{}{}{}\n", before, letter, after));
        ASSERT_NE(run.text.find(fmt::format(R"("text":"{}{}{}")", before, escaped, after)),
                  std::string::npos)
            << run.text;
      }
    }
  }
}

TEST(lines, of_the_tail_are_the_last_calls) {
  for (const uint64_t count : {0, 1, 31, 100, 1'000'000}) {
    const random_calls run({.tail = count}, count);
    const size_t dropped = run.calls.size() - std::min<size_t>(count, run.calls.size());
    EXPECT_EQ(run.text,
              std::accumulate(run.calls.begin() + dropped, run.calls.end(), std::string()));
    EXPECT_EQ(run.early_text, "");
    EXPECT_EQ(run.diagnostics,
              dropped == 0 ? ""
                           : fmt::format("ptxrt: {} earlier printf call(s) not shown\n", dropped));
  }
  const random_calls over_limit({.tail = 1000, .hold_limit = 2000}, 0);
  EXPECT_NE(over_limit.diagnostics.find("the tail is short"), std::string::npos);
}

using member = std::array<uint32_t, 6>;

void list_members(const thread_box &box, member at, size_t axis, std::multiset<member> &all) {
  if (axis == box.size()) {
    all.insert(at);
    return;
  }
  for (at[axis] = box[axis].first; at[axis] <= box[axis].last; at[axis] += box[axis].step) {
    list_members(box, at, axis + 1, all);
  }
}

std::vector<thread_box> list_of(thread_set &threads, const launch_identity &launch) {
  std::vector<thread_box> boxes;
  threads.list_boxes(launch, boxes);
  return boxes;
}

TEST(thread_set, boxes_hold_each_member_once_whatever_the_order) {
  const launch_identity launch = {.block_dim_x = 7, .block_dim_y = 3};
  for (uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<origin> added;
    std::set<member> wanted;
    for (uint32_t left = 1U << (seed / 2 + 2); left != 0; --left) {
      const auto thread = static_cast<uint32_t>(random() % 63 / (seed % 3 + 1) * (seed % 3 + 1));
      const auto block = static_cast<uint32_t>(random() % 12);
      added.push_back({launch, uint64_t{block / 6} << 48 | block % 6, thread});
      wanted.insert({thread % 7, thread / 7 % 3, thread / 21, block % 6, 0, block / 6});
    }
    const auto boxes_of = [&] {
      thread_set threads;
      std::ranges::for_each(added, [&](const origin &each) { threads.add(each); });
      return list_of(threads, launch);
    };
    const std::vector<thread_box> boxes = boxes_of();
    std::multiset<member> got;
    std::ranges::for_each(boxes, [&](const thread_box &box) { list_members(box, {}, 0, got); });
    EXPECT_TRUE(std::ranges::equal(got, wanted)) << seed;
    std::ranges::shuffle(added, random);
    EXPECT_TRUE(boxes_of() == boxes) << seed;
  }
}

TEST(thread_set, is_one_box_for_every_32nd_thread_however_often_they_come) {
  thread_set threads;
  for (uint32_t index = 0; index < 20'000; ++index) {
    threads.add({{.block_dim_x = 256}, index / 8 % 5, index % 8 * 32});
  }
  EXPECT_LT(threads.size_in_bytes(), 10'000);
  const thread_box wanted = {{{0, 224, 32}, {}, {}, {0, 4}, {}, {}}};
  EXPECT_TRUE(list_of(threads, {.block_dim_x = 256}) == std::vector{wanted});
}

TEST(launch_table, leaves_ptx_that_ptxas_accepts) {
  if (!std::filesystem::exists(PTXRT_PTXAS)) {
    GTEST_SKIP() << "there is no ptxas";
  }
  std::ostringstream source;
  source << std::ifstream(PTXRT_LOADER_KERNELS).rdbuf();
  const program code("kernels", source.str());
  ptx_editor editor(code);
  store_kernel_ids(editor, {0x7F12'3456'7000, 0x7F12'3466'7000, launch_table::entries},
                   [](const ptx::function &) { return 1; });
  const std::string ptx = editor.text();
  ASSERT_GT(ptx.size(), source.view().size());
  EXPECT_EQ(std::ranges::count(ptx, '\n'), std::ranges::count(source.view(), '\n'));
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
  std::FILE *const ptxas = popen("'" PTXRT_PTXAS "' -O0 -arch sm_90 -o /dev/null -", "w");
  std::fputs(ptx.c_str(), ptxas);
  EXPECT_EQ(pclose(ptxas), 0);
}

TEST(lines, of_two_streams_name_their_kernels_in_the_order_of_launch) {
  test_device device(
      {.lines = {.sort = true, .json = true, .only_block = "1", .only_thread = "2"}});
  const stream first(device.gpu);
  const stream second(device.gpu);
  const buffer<uint32_t> flag(device.gpu, 1);
  device["raise_flag"].launch({1, 1}, flag);
  device.gpu.synchronize();
  device["flood"].launch(first, {2, 3}, nullptr);
  device["say"].launch(second, {2, 3}, 4, 5);
  device.gpu.synchronize();

  const std::string_view form =
      R"({{"launch":{},"kernel":"{}","block":[1,0,0],"thread":[2,0,0],"kind":"print","text":"{}"}})";
  const std::vector<std::string> got = lines_of(device.text);
  ASSERT_EQ(got.size(), 2001);
  EXPECT_EQ(got[0], fmt::format(fmt::runtime(form), 1, "flood", "(nil) 0"));
  EXPECT_EQ(got[2000], fmt::format(fmt::runtime(form), 2, "say", "4 5"));
}

TEST(lines, that_are_sorted_have_their_asserts_in_order) {
  test_device device({.lines = {.sort = true}});
  const buffer<void *> cell(device.gpu, 1);
  device["refuse"].launch({1, {8, 8}}, cell);
  EXPECT_THROW(device.gpu.synchronize(), kernel_failure);
  const std::vector<std::string> got = lines_of(device.diagnostics);
  std::vector<std::pair<int, int>> threads;
  for (const std::string &line : got) {
    if (const size_t at = line.find("thread: ["); at != std::string::npos) {
      threads.emplace_back(line[at + 11], line[at + 9]);
    }
  }
  EXPECT_GE(threads.size(), 8);
  EXPECT_LE(threads.size(), record_printer::max_assertions_shown);
  EXPECT_TRUE(std::ranges::is_sorted(threads));
}

} // namespace
} // namespace ptxrt::loader
