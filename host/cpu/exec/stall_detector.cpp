#include "cpu/exec/stall_detector.hpp"

#include <utility>

namespace ptxrt::cpu {

void stall_state::start_epoch() {
  ++epoch_;
  idle_workers_ = 0;
}

stall_detector::stall_detector(stall_state &shared) : shared(shared) {
  const std::scoped_lock lock(shared.mutex_);
  ++shared.workers_;
}

stall_detector::~stall_detector() {
  const std::scoped_lock lock(shared.mutex_);
  --shared.workers_;
  shared.start_epoch();
}

void stall_detector::end_round() {
  const bool is_idle = is_needed() && !std::exchange(has_progress, false);
  is_stalled = false;
  if (!is_idle && !was_idle_) {
    return;
  }
  const std::scoped_lock lock(shared.mutex_);
  if (std::exchange(was_idle_, is_idle) != is_idle) {
    shared.start_epoch();
  } else if (epoch_at_start_ == shared.epoch_) {
    shared.idle_workers_ += std::exchange(counted_in_, shared.epoch_) != shared.epoch_ ? 1 : 0;
    is_stalled = shared.idle_workers_ == shared.workers_;
  }
  epoch_at_start_ = shared.epoch_;
}

} // namespace ptxrt::cpu
