// How a block fails, and what it tells of its threads.
#include "cpu/check/block_checker.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::cpu {

void block::for_each_thread(const std::function<void(const warp &, const fiber &)> &visit) const {
  for (const warp &lanes : warps_) {
    for (const fiber *thread : lanes.lanes) {
      if (thread != nullptr) {
        visit(lanes, *thread);
      }
    }
  }
}

bool block::has_unstarted_threads() const {
  return std::ranges::any_of(warps_,
                             [](const warp &each) { return (each.live & ~each.started) != 0; });
}

std::string block::describe(const fiber &thread, uint32_t line) const {
  return check::describe_stack(owner().code(), place_of(state_.block_idx, thread.thread_idx),
                               check::call_stack(thread, line));
}

void block::strand(fiber &thread) {
  watch_->settle();
  has_stranded_ = true;
  leave(thread);
}

void block::note_failure(const fiber &thread, uint32_t line, const thread_failure &found) {
  const auto &[status, what] = found.reason;
  if (watch_) {
    watch_->settle();
  }
  // A trap is the kernel's own doing, and an assert has said where it is.
  if (checks_ && status != cu::result::launch_failed && status != cu::result::assertion) {
    host_.watch->report(status, what, describe(thread, line) += found.more);
  } else {
    owner().fail(
        {status, fmt::format("{}: {}", place_of(state_.block_idx, thread.thread_idx, line), what)});
  }
  has_failed_ = true;
}

void block::report_deadlock() {
  constexpr std::string_view what =
      "deadlock; every thread of the block waits at a barrier or a warp "
      "collective that cannot complete";
  if (checks_) {
    check::wait_groups groups;
    groups.add(*this);
    host_.watch->report(cu::result::unknown, what, groups.text());
    return;
  }
  const warp &first = warps_[std::countr_zero(live_warps_)];
  const fiber &thread = *first.lanes[std::countr_zero(first.live)];
  owner().fail(
      {cu::result::unknown,
       fmt::format("{}: {}", place_of(state_.block_idx, thread.thread_idx, thread.line), what)});
}

} // namespace ptxrt::cpu
