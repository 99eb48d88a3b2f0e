// The checker's trie against a plain map.
#include "cpu/check/vector_clock.hpp"

#include <algorithm>
#include <gtest/gtest.h>
#include <map>
#include <random>

namespace {

using ptxrt::cpu::check::lane_times;

struct modelled_clock {
  ptxrt::cpu::check::vector_clock real;
  std::map<uint64_t, lane_times> model;

  void join(const modelled_clock &other) {
    real |= other.real;
    for (const auto &[key, times] : other.model) {
      std::ranges::transform(model[key], times, model[key].begin(), std::ranges::max);
    }
  }
};

TEST(vector_clock, joins_like_a_map_and_leaves_its_operands_alone) {
  std::mt19937_64 random(1); // NOLINT(*-random-generator-seed): it must repeat
  std::vector<uint64_t> keys(60);
  for (uint64_t &key : keys) {
    const uint64_t width = 1 + random() % 38;
    key = random() >> (64 - width);
  }
  std::vector<modelled_clock> clocks(8);
  for (int step = 0; step < 600; ++step) {
    const uint64_t key = keys[random() % keys.size()];
    lane_times times = {};
    times[random() % 32] = step;
    modelled_clock &changed = clocks[random() % clocks.size()];
    changed.join(step % 2 == 0 ? modelled_clock{{key, times}, {{key, times}}}
                               : clocks[random() % clocks.size()]);
    if (step % 50 == 49) {
      changed = {};
    }
    for (const modelled_clock &each : clocks) {
      const lane_times *found = each.real.find(key);
      ASSERT_EQ(found != nullptr, each.model.contains(key)) << "step " << step;
      ASSERT_TRUE(found == nullptr || *found == each.model.at(key)) << "step " << step;
    }
  }
}

} // namespace
