// Two modules print at once, each on a stream of its own, through several laps of one ring.
#include "../host_fixture.hpp"

#include <algorithm>
#include <sstream>

namespace ptxrt {
namespace {

/// Whether every thread's lines came whole and in order.
bool two_modules_lose_nothing() {
  constexpr int threads = 80;
  constexpr int rounds = 150;
  test_device on({.buffer_size = size_t{64} << 10});
  const ptxrt::module second = module::from_file(on.gpu, PTXRT_LOADER_KERNELS);
  const buffer<uint32_t> arrivals(on.gpu, 1);
  const stream one(on.gpu);
  const stream other(on.gpu);
  on["print_in_step"].launch(one, {1, threads}, 0, rounds, arrivals);
  second.find_kernel("print_in_step").launch(other, {1, threads}, threads, rounds, arrivals);
  on.gpu.synchronize();

  std::vector<int> next(size_t{2} * threads);
  std::string expected;
  std::istringstream text(on.text);
  for (int who = 0, round = 0; text >> who >> round;) {
    expected += std::to_string(who) + " " + std::to_string(next.at(who)++) + "\n";
  }
  return on.text == expected && std::ranges::count(next, rounds) == std::ssize(next) &&
         on.diagnostics.empty();
}

TEST(shared_ring, two_modules_on_two_streams_lose_nothing) {
  EXPECT_TRUE(two_modules_lose_nothing());
}

class shared_ring_seeded : public testing::TestWithParam<const char *> {};

TEST_P(shared_ring_seeded, two_modules_on_two_streams_lose_nothing) {
  // The CPU device reads its seed once, so this takes a new process.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto program = [] {
    setenv("PTXRT_CPU_SEED", GetParam(), 1);
    std::exit(two_modules_lose_nothing() ? 0 : 1);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
}

INSTANTIATE_TEST_SUITE_P(seed, shared_ring_seeded, testing::Values("1", "2", "3"));

} // namespace
} // namespace ptxrt
