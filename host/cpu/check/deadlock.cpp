#include "cpu/check/deadlock.hpp"

#include "cpu/check/report.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

using namespace std::chrono_literals;

constexpr auto first_period = 125ms;
constexpr auto patience = 1s;
constexpr auto warn_after = 4s;
constexpr auto patience_with_streams = 16s;
constexpr size_t most_groups_shown = 16;

std::string what_holds(const warp &lanes, const fiber &thread) {
  if ((lanes.at_collective >> thread.lane & 1) != 0) {
    return fmt::format("at a warp collective of mask {:#010x}, which lanes {:#010x} never reach",
                       thread.mask, lanes.missing_from(thread));
  }
  return (lanes.blocked() >> thread.lane & 1) != 0 ? fmt::format("at barrier {}", thread.barrier)
                                                   : "in a loop, at or after";
}

std::string spell(const std::array<uint32_t, 6> &place) {
  return place_of({place[2], place[1], place[0]}, {place[5], place[4], place[3]});
}

size_t hash_of(const void *first, const void *last) {
  return std::hash<std::string_view>{}(
      {static_cast<const char *>(first), static_cast<const char *>(last)});
}

/// In a frame of its own, below the one into which the registers were saved.
[[gnu::noinline]] size_t hash_of_stack(const fiber &thread) {
  return hash_of(__builtin_frame_address(0), thread.stack_top());
}

[[gnu::noinline]] size_t hash_of_state(const fiber &thread) {
  __builtin_unwind_init();
  return hash_of_stack(thread) * 31 + hash_of(thread.local, thread.local + thread.local_top);
}

bool is_stuck(const block &resident, uint64_t period) {
  bool all = true;
  resident.for_each_thread([&](const warp &lanes, const fiber &thread) {
    all &= thread.last_period == period ? thread.samples.period == period && thread.samples.repeats
                                        : (lanes.blocked() >> thread.lane & 1) != 0;
  });
  return all && !resident.has_unstarted_threads();
}

} // namespace

void wait_groups::add(const block &stuck) {
  stuck.for_each_thread([&](const warp &lanes, const fiber &thread) {
    members &group = groups_[{&stuck.owner().code(), call_stack(thread, thread.line),
                              what_holds(lanes, thread)}];
    const dim3 outer = thread.block->block_idx;
    const dim3 inner = thread.thread_idx;
    const std::array place = {outer.z, outer.y, outer.x, inner.z, inner.y, inner.x};
    group.first = group.count == 0 ? place : std::min(group.first, place);
    group.last = group.count++ == 0 ? place : std::max(group.last, place);
  });
}

std::string wait_groups::text() const {
  std::string all;
  size_t shown = 0;
  for (const auto &[where, group] : groups_) {
    if (shown++ == most_groups_shown) {
      return all + fmt::format("  and {} more groups\n", groups_.size() - most_groups_shown);
    }
    const auto &[code, lines, what] = where;
    all += group.count == 1
               ? fmt::format("  1 thread of '{}' ({})\n", name_of(*code), spell(group.first))
               : fmt::format("  {} threads of '{}' (from {} to {})\n", group.count, name_of(*code),
                             spell(group.first), spell(group.last));
    all +=
        describe_stack(*code, fmt::format("  wait{} {}", group.count == 1 ? "s" : "", what), lines);
  }
  return all;
}

void sample_spin(fiber &thread, uint64_t period) {
  const size_t state = hash_of_state(thread);
  spin_samples &samples = thread.samples;
  if (samples.period != period) {
    samples = {period};
  }
  samples.repeats |= samples.count != 0 && state == samples.kept;
  // Brent's method: a state that is kept twice as long each time finds a cycle of any length.
  if (std::has_single_bit(++samples.count)) {
    samples.kept = state;
  }
}

spin_detector::spin_detector(spin_board &board) : board_(board) {
  const std::scoped_lock lock(board_.mutex);
  ++board_.workers;
  ++board_.changes;
}

spin_detector::~spin_detector() {
  const std::scoped_lock lock(board_.mutex);
  --board_.workers;
  ++board_.changes;
}

std::optional<spin_detector::finding>
spin_detector::look(round last, std::span<const std::unique_ptr<block>> blocks) {
  const uint64_t changes = last.has_changed ? ++board_.changes : board_.changes.load();
  in_period_.has_polled |= last.has_polled;
  in_period_.has_read_clock |= last.has_read_clock;
  if (std::exchange(changes_seen_, changes) != changes) {
    quiet_since_ = clock::now();
    period_end_ = first_period;
    is_sampling_ = is_stuck_ = false;
    return std::nullopt;
  }
  if (is_stuck_ || clock::now() - quiet_since_ < period_end_) {
    return std::nullopt;
  }
  const round seen = std::exchange(in_period_, {});
  is_stuck_ = period_end_ >= (board_.has_streams ? patience_with_streams : patience) &&
              !seen.has_read_clock &&
              std::ranges::all_of(blocks, [&](auto &each) { return is_stuck(*each, period_); });
  is_sampling_ = true;
  ++period_;
  if (std::exchange(period_end_, 2 * period_end_) == warn_after && !is_stuck_ && seen.has_polled) {
    wait_groups own;
    for (const std::unique_ptr<block> &each : blocks) {
      own.add(*each);
    }
    return finding{false, own.text()};
  }
  if (!is_stuck_) {
    return std::nullopt;
  }

  const std::scoped_lock lock(board_.mutex);
  if (board_.changes != changes) {
    return std::nullopt;
  }
  if (std::exchange(board_.stuck_since, changes) != changes) {
    board_.stuck_workers = 0;
    board_.groups = {};
  }
  for (const std::unique_ptr<block> &each : blocks) {
    board_.groups.add(*each);
  }
  return ++board_.stuck_workers == board_.workers
             ? std::optional(finding{true, board_.groups.text()})
             : std::nullopt;
}

} // namespace ptxrt::cpu::check
