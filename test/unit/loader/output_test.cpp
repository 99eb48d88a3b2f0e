// The sinks that write to files, and the spool.
#include "../host_fixture.hpp"
#include "loader/printf/spool.hpp"

#include <fstream>
#include <future>
#include <unistd.h>

namespace ptxrt {
namespace {

namespace fs = std::filesystem;

class file_sinks : public testing::Test {
protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  std::string logged() const {
    std::ifstream file(log);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  const fs::path folder = testing::TempDir() + "ptxrt-sinks-" + std::to_string(getpid());
  const fs::path log = folder / "log";
};

TEST_F(file_sinks, share_a_file_by_any_of_its_paths) {
  std::ofstream(log) << "from an earlier run\n";
  const sink first = to_file(log);
  first("first\n");
  fs::create_symlink(log, folder / "soft");
  fs::create_hard_link(log, folder / "hard");
  for (const char *name : {"./log", "soft", "hard"}) {
    to_file(folder / name)(std::string(name) + "\n");
  }
  first("last\n");
  EXPECT_EQ(logged(), "first\n./log\nsoft\nhard\nlast\n");
}

TEST_F(file_sinks, empty_a_file_that_no_other_has_open) {
  to_file(log)("a longer line\n");
  to_file(log)("short\n");
  EXPECT_EQ(logged(), "short\n");
}

TEST_F(file_sinks, keep_pieces_whole_among_threads) {
  const auto piece_of = [](char letter) { return std::string(100'000, letter) + "\n"; };
  {
    std::vector<std::jthread> writers;
    for (const sink held = to_file(log); const char letter : {'a', 'b'}) {
      writers.emplace_back([own = to_file(log), piece = piece_of(letter)] {
        for (int round = 0; round < 20; ++round) {
          own(piece);
        }
      });
    }
  }
  std::map<std::string, int> counts;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    ++counts[line + "\n"];
  }
  EXPECT_TRUE(counts == (std::map<std::string, int>{{piece_of('a'), 20}, {piece_of('b'), 20}}));
}

TEST(output_spool, gives_stalled_sinks_the_same_pieces_in_the_same_order) {
  std::vector<std::string> sent;
  std::vector<std::string> received;
  std::shared_future<void> reader;
  const auto keep_as = [&](const char *tag) {
    return [&, tag](std::string_view text) {
      reader.wait();
      received.push_back(tag + std::string(text));
    };
  };
  options settings = {.output = keep_as("out"), .diagnostics = keep_as("err")};
  loader::spool spooled(settings);
  // The second round uses the file again after it has been emptied.
  for (int round = 0; round < 2; ++round) {
    std::promise<void> start;
    reader = start.get_future();
    for (int index = 0; index < 200; ++index) {
      const std::string text(index * 331, static_cast<char>(index + round));
      (index % 7 == 0 ? settings.diagnostics : settings.output)(text);
      sent.push_back((index % 7 == 0 ? "err" : "out") + text);
    }
    start.set_value();
    EXPECT_FALSE(spooled.flush());
    EXPECT_TRUE(received == sent);
  }
}

TEST(output_spool, keeps_what_a_sink_threw_and_serves_the_other) {
  int calls = 0;
  std::string diagnostics;
  options settings = {
      .output = [&](std::string_view) { throw std::range_error(std::to_string(++calls)); },
      .diagnostics = [&](std::string_view text) { diagnostics += text; }};
  loader::spool spooled(settings);
  settings.output("refused");
  settings.output("discarded");
  settings.diagnostics("shown");
  const std::exception_ptr problem = spooled.flush();
  ASSERT_TRUE(problem);
  EXPECT_THROW(std::rethrow_exception(problem), std::range_error);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(diagnostics, "shown");
}

} // namespace
} // namespace ptxrt
