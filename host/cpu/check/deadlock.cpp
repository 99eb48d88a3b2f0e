#include "cpu/check/deadlock.hpp"

#include "cpu/check/block_checker.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/device_clock.hpp"
#include "cpu/exec/faults.hpp"

#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

using namespace std::chrono_literals;

constexpr auto first_period = 125ms;
constexpr auto report_after = 1s;
constexpr auto warn_after = 4s;
constexpr auto report_after_with_streams = 16s;

size_t hash_of(const void *first, const void *last) {
  return std::hash<std::string_view>{}(
      {static_cast<const char *>(first), static_cast<const char *>(last)});
}

/// Not inlined, so that it hashes the caller's frame, where the registers were saved.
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
    const thread_samples &samples = data_of(thread).samples;
    all &= samples.period == period ? samples.repeats : (lanes.blocked() >> thread.lane & 1) != 0;
  });
  return all && std::ranges::all_of(resident.warps(), [](const warp &each) {
           return (each.live & ~each.started) == 0;
         });
}

} // namespace

void deadlock_detector::resume_thread(fiber &thread) const {
  if (thread_samples &samples = data_of(thread).samples; samples.period != period_) {
    samples = {period_};
  }
}

void deadlock_detector::sample(fiber &thread) {
  const size_t state = hash_of_state(thread);
  thread_samples &samples = data_of(thread).samples;
  samples.repeats |= samples.count != 0 && state == samples.kept;
  // Brent's method: a state that is kept twice as long each time finds a cycle of any length.
  if (std::has_single_bit(++samples.count)) {
    samples.kept = state;
  }
}

deadlock_detector::deadlock_detector(launch_checker &owner)
    : owner_(owner), shared_(owner.context.deadlocks) {
  const std::scoped_lock lock(shared_.mutex);
  ++shared_.workers;
  ++shared_.changes;
}

deadlock_detector::~deadlock_detector() {
  const std::scoped_lock lock(shared_.mutex);
  --shared_.workers;
  ++shared_.changes;
}

bool deadlock_detector::end_round(round_activity last,
                                  std::span<const std::unique_ptr<block>> blocks) {
  const uint64_t changes = last.has_changed ? ++shared_.changes : shared_.changes.load();
  has_polled_ |= last.has_polled;
  has_read_clock_ |= std::exchange(device_clock::was_read, false);
  if (std::exchange(changes_seen_, changes) != changes) {
    quiet_since_ = clock::now();
    period_end_ = first_period;
    is_sampling_ = is_stuck_ = false;
  } else if (!is_stuck_ && clock::now() - quiet_since_ >= period_end_) {
    end_period(blocks);
  }
  return is_sampling_;
}

void deadlock_detector::end_period(std::span<const std::unique_ptr<block>> blocks) {
  is_stuck_ = period_end_ >= (shared_.has_streams ? report_after_with_streams : report_after) &&
              !has_read_clock_ &&
              std::ranges::all_of(blocks, [&](auto &each) { return is_stuck(*each, period_); });
  if (const std::optional<std::string> all = is_stuck_ ? declare_stuck(blocks) : std::nullopt) {
    owner_.report_fatal(finding_kind::deadlock, {}, cu::result::unknown,
                        "deadlock; every thread waits, or spins on memory that cannot change",
                        *all + describe_unstarted_blocks());
  } else if (!is_stuck_ && period_end_ == warn_after && has_polled_) {
    thread_groups own;
    for (const std::unique_ptr<block> &each : blocks) {
      each->add_threads_to(own);
    }
    owner_.warn("this may be a deadlock; threads have polled for seconds, and nothing was stored",
                own.text() + describe_unstarted_blocks());
  }
  has_polled_ = has_read_clock_ = false;
  is_sampling_ = true;
  ++period_;
  period_end_ *= 2;
}

std::optional<std::string>
deadlock_detector::declare_stuck(std::span<const std::unique_ptr<block>> blocks) {
  const std::scoped_lock lock(shared_.mutex);
  if (shared_.changes != changes_seen_) {
    return std::nullopt;
  }
  if (std::exchange(shared_.stuck_since, changes_seen_) != changes_seen_) {
    shared_.stuck_workers = 0;
    shared_.groups = {};
  }
  for (const std::unique_ptr<block> &each : blocks) {
    each->add_threads_to(shared_.groups);
  }
  return ++shared_.stuck_workers == shared_.workers ? std::optional(shared_.groups.text())
                                                    : std::nullopt;
}

std::string deadlock_detector::describe_unstarted_blocks() const {
  const uint64_t grid = owner_.launch.common_state().grid_dim.volume();
  const uint64_t started = owner_.launch.take_blocks(0);
  return started >= grid ? ""
                         : fmt::format("  {} more blocks wait for these to end; a GPU may have "
                                       "more resident than the CPU device\n",
                                       grid - started);
}

} // namespace ptxrt::cpu::check
