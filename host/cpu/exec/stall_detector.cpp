#include "cpu/exec/stall_detector.hpp"

#include <utility>

namespace ptxrt::cpu {

void stall_board::start_epoch() {
  ++epoch_;
  quiet_workers_ = 0;
}

stall_detector::stall_detector(stall_board &board) : board(board) {
  const std::scoped_lock lock(board.mutex_);
  ++board.workers_;
}

stall_detector::~stall_detector() {
  const std::scoped_lock lock(board.mutex_);
  --board.workers_;
  board.start_epoch();
}

void stall_detector::end_round() {
  const bool is_quiet = is_needed() && !std::exchange(has_progress, false);
  is_stalled = false;
  if (!is_quiet && !was_quiet_) {
    return;
  }
  const std::scoped_lock lock(board.mutex_);
  if (std::exchange(was_quiet_, is_quiet) != is_quiet) {
    board.start_epoch();
  } else if (epoch_at_start_ == board.epoch_) {
    board.quiet_workers_ += std::exchange(counted_in_, board.epoch_) != board.epoch_ ? 1 : 0;
    is_stalled = board.quiet_workers_ == board.workers_;
  }
  epoch_at_start_ = board.epoch_;
}

} // namespace ptxrt::cpu
