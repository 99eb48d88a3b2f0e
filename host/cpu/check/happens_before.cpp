#include "cpu/check/happens_before.hpp"

#include "cpu/abi/thread.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

/// A block has a key for each warp, and this one, whose first time holds for all its threads.
constexpr uint32_t whole_block = 32;

constexpr uint64_t key_of(uint32_t block, uint32_t warp) { return uint64_t{block} * 64 + warp; }

uint32_t not_covered(const access_record &earlier, uint32_t lanes, const lane_times &known) {
  for_each_lane(lanes,
                [&](uint32_t lane) { lanes &= ~((earlier.time < known[lane] ? 1U : 0U) << lane); });
  return lanes;
}

uint32_t not_covered(const access_record &earlier, uint32_t lanes, const vector_clock &known) {
  if (const lane_times *all = known.find(key_of(earlier.block, whole_block));
      all != nullptr && earlier.time < all->front()) {
    return 0;
  }
  const lane_times *times = known.find(key_of(earlier.block, earlier.access.warp));
  return times == nullptr ? lanes : not_covered(earlier, lanes, *times);
}

} // namespace

void thread_clocks::observe(uint64_t address, const sync_object &source, memory_order order,
                            memory_scope needed) {
  if (acquires(order) || source.clock.is_empty()) {
    acquired |= source.clock;
    return;
  }
  if (unfenced == nullptr) {
    unfenced = std::make_unique<std::array<sync_map, 3>>();
  }
  sync_object &kept = (*unfenced)[static_cast<size_t>(needed)][address];
  // Within a sequence, the clock only grows.
  if (kept.clock.is_empty() || kept.sequence == source.sequence) {
    kept = source;
  } else {
    kept = {kept.clock |= source.clock, UINT64_MAX};
  }
}

void thread_clocks::acquire(memory_scope scope) {
  for (size_t index = 0; unfenced != nullptr && index <= static_cast<size_t>(scope); ++index) {
    for (const auto &[address, source] : std::exchange((*unfenced)[index], {})) {
      acquired |= source.clock;
    }
  }
}

void block_clocks::start(uint32_t block) {
  block_ = block;
  time_ = barrier_time_ = 0;
  up_to_barrier_ = {};
  if (std::exchange(is_barrier_only_, true)) {
    return;
  }
  for (size_t index = 0; index < threads_.size(); ++index) {
    threads_[index] = {.warp = static_cast<uint8_t>(index / 32),
                       .lane = static_cast<uint8_t>(index % 32)};
  }
}

uint32_t block_clocks::look_up(const access_record &earlier, const thread_clocks &self) const {
  uint32_t lanes = earlier.lanes;
  if (earlier.block == block_ && earlier.access.warp == self.warp) {
    lanes = not_covered(earlier, lanes & ~(1U << self.lane), self.lanes);
  }
  return lanes == 0 || self.acquired.is_empty() ? lanes
                                                : not_covered(earlier, lanes, self.acquired);
}

bool block_clocks::lacks_only_acquire(const access_record &earlier) const {
  for (const thread_clocks &each : threads_) {
    for (size_t scope = 0; each.unfenced != nullptr && scope < each.unfenced->size(); ++scope) {
      for (const auto &[address, source] : (*each.unfenced)[scope]) {
        if (not_covered(earlier, earlier.lanes, source.clock) == 0) {
          return true;
        }
      }
    }
  }
  return false;
}

std::pair<lane_times, vector_clock> block_clocks::gather(uint32_t warp, uint32_t lanes) {
  leave_barrier_only();
  const uint32_t now = ++time_;
  lane_times times = {};
  vector_clock acquired;
  for_each_lane(lanes, [&](uint32_t lane) {
    thread_clocks &member = thread(warp, lane);
    member.time = times[lane] = now;
    acquired |= member.acquired;
    if (lanes != ~0U) {
      join_times(times, member.lanes);
    }
  });
  return {times, acquired};
}

vector_clock block_clocks::release(uint32_t warp, uint32_t lanes) {
  if (barrier_time_ != 0 && up_to_barrier_.is_empty()) {
    up_to_barrier_ = vector_clock(key_of(block_, whole_block), {barrier_time_});
  }
  auto [times, known] = gather(warp, lanes);
  known |= vector_clock(key_of(block_, warp), times) |= up_to_barrier_;
  return known;
}

void block_clocks::sync_warp(uint32_t warp, uint32_t lanes) {
  const std::pair<lane_times, vector_clock> known = gather(warp, lanes);
  for_each_lane(lanes, [&](uint32_t lane) {
    std::tie(thread(warp, lane).lanes, thread(warp, lane).acquired) = known;
  });
}

void block_clocks::sync_block() {
  barrier_time_ = ++time_;
  up_to_barrier_ = {};
  if (is_barrier_only_) {
    return;
  }
  vector_clock acquired;
  for (const thread_clocks &each : threads_) {
    acquired |= each.acquired;
  }
  for (size_t index = 0; index < threads_.size() && !acquired.is_empty(); ++index) {
    threads_[index].acquired = acquired;
  }
}

} // namespace ptxrt::cpu::check
