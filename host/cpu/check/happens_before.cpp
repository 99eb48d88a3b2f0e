#include "cpu/check/happens_before.hpp"

#include "cpu/exec/lanes.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

/// A block has a key for each warp, and this one, whose first time holds for all its threads.
constexpr uint32_t whole_block = 32;

constexpr uint64_t key_of(uint32_t block, uint32_t warp) { return uint64_t{block} * 64 + warp; }

uint32_t not_covered(const record &earlier, uint32_t lanes, const lane_times &known) {
  for_each_lane(lanes,
                [&](uint32_t lane) { lanes &= ~((earlier.time < known[lane] ? 1U : 0U) << lane); });
  return lanes;
}

uint32_t not_covered(const record &earlier, uint32_t lanes, const clock &known) {
  if (const lane_times *all = known.find(key_of(earlier.block, whole_block));
      all != nullptr && earlier.time < all->front()) {
    return 0;
  }
  const lane_times *times = known.find(key_of(earlier.block, earlier.is.warp));
  return times == nullptr ? lanes : not_covered(earlier, lanes, *times);
}

} // namespace

void thread_order::observe(uint64_t address, const signal &met, memory_order order,
                           memory_scope needed) {
  if (acquires(order) || met.known.is_empty()) {
    others |= met.known;
    return;
  }
  if (seen == nullptr) {
    seen = std::make_unique<std::array<signal_map, 3>>();
  }
  signal &kept = (*seen)[static_cast<size_t>(needed)][address];
  // Within a sequence, a signal only grows.
  if (kept.known.is_empty() || kept.sequence == met.sequence) {
    kept = met;
  } else {
    kept = {kept.known |= met.known, UINT64_MAX};
  }
}

void thread_order::acquire(memory_scope scope) {
  for (size_t index = 0; seen != nullptr && index <= static_cast<size_t>(scope); ++index) {
    for (const auto &[address, met] : std::exchange((*seen)[index], {})) {
      others |= met.known;
    }
  }
}

void block_order::start(uint32_t block) {
  block_ = block;
  time_ = barrier_time_ = 0;
  up_to_barrier_ = {};
  if (std::exchange(is_plain_, true)) {
    return;
  }
  for (size_t index = 0; index < threads_.size(); ++index) {
    threads_[index] = {.warp = static_cast<uint8_t>(index / 32),
                       .lane = static_cast<uint8_t>(index % 32)};
  }
}

uint32_t block_order::look_up(const record &earlier, const thread_order &self) const {
  uint32_t lanes = earlier.lanes;
  if (earlier.block == block_ && earlier.is.warp == self.warp) {
    lanes = not_covered(earlier, lanes & ~(1U << self.lane), self.lanes);
  }
  return lanes == 0 || self.others.is_empty() ? lanes : not_covered(earlier, lanes, self.others);
}

bool block_order::lacks_only_acquire(const record &earlier) const {
  for (const thread_order &each : threads_) {
    for (size_t scope = 0; each.seen != nullptr && scope < each.seen->size(); ++scope) {
      for (const auto &[address, met] : (*each.seen)[scope]) {
        if (not_covered(earlier, earlier.lanes, met.known) == 0) {
          return true;
        }
      }
    }
  }
  return false;
}

std::pair<lane_times, clock> block_order::gather(uint32_t warp, uint32_t lanes) {
  leave_plain();
  const uint32_t now = ++time_;
  lane_times times = {};
  clock others;
  for_each_lane(lanes, [&](uint32_t lane) {
    thread_order &member = thread(warp, lane);
    member.time = times[lane] = now;
    others |= member.others;
    if (lanes != ~0U) {
      keep_later(times, member.lanes);
    }
  });
  return {times, others};
}

clock block_order::release(uint32_t warp, uint32_t lanes) {
  if (barrier_time_ != 0 && up_to_barrier_.is_empty()) {
    up_to_barrier_ = clock(key_of(block_, whole_block), {barrier_time_});
  }
  auto [times, known] = gather(warp, lanes);
  known |= clock(key_of(block_, warp), times) |= up_to_barrier_;
  return known;
}

void block_order::sync_warp(uint32_t warp, uint32_t lanes) {
  const std::pair<lane_times, clock> known = gather(warp, lanes);
  for_each_lane(lanes, [&](uint32_t lane) {
    std::tie(thread(warp, lane).lanes, thread(warp, lane).others) = known;
  });
}

void block_order::sync_block() {
  barrier_time_ = ++time_;
  up_to_barrier_ = {};
  if (is_plain_) {
    return;
  }
  clock others;
  for (const thread_order &each : threads_) {
    others |= each.others;
  }
  for (size_t index = 0; index < threads_.size() && !others.is_empty(); ++index) {
    threads_[index].others = others;
  }
}

} // namespace ptxrt::cpu::check
