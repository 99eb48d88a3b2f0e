// The barrier of a cluster, which is one block. Unlike a numbered barrier, it counts threads and
// not warps, and each thread arrives first and waits later.
#pragma once

#include "cpu/abi/limits.hpp"
#include "cpu/exec/fibers/warp.hpp"

#include <span>
#include <utility>

namespace ptxrt::cpu {

class cluster_barrier {
public:
  /// What `fiber::barrier` holds while a thread waits here.
  static constexpr uint32_t id = limits::barriers;

  /// Returns false if the thread has already arrived in this phase.
  bool arrive(const fiber &thread) {
    const uint32_t lane = 1U << thread.lane;
    if ((arrived_[thread.warp] & lane) != 0) {
      return false;
    }
    arrived_[thread.warp] |= lane;
    passed_[thread.warp] &= ~lane;
    has_arrivals_ = true;
    return true;
  }

  /// Returns whether the thread must be suspended, because its phase has not ended.
  bool must_wait(const fiber &thread) {
    const uint32_t lane = 1U << thread.lane;
    const bool has_passed = (passed_[thread.warp] & lane) != 0;
    passed_[thread.warp] &= ~lane;
    waiting_[thread.warp] |= has_passed ? 0 : lane;
    return !has_passed;
  }

  /// Ends the phase, and readies the threads that wait, if every live thread has arrived.
  bool try_release(std::span<warp> warps) {
    if (!has_arrivals_) {
      return false;
    }
    for (size_t index = 0; index < warps.size(); ++index) {
      if ((warps[index].live & ~arrived_[index]) != 0) {
        return false;
      }
    }
    for (size_t index = 0; index < warps.size(); ++index) {
      passed_[index] = std::exchange(arrived_[index], 0) & ~waiting_[index];
      warps[index].ready |= std::exchange(waiting_[index], 0);
    }
    has_arrivals_ = false;
    return true;
  }

private:
  // Masks of lanes, by warp.
  std::array<uint32_t, 32> arrived_ = {};
  std::array<uint32_t, 32> waiting_ = {};
  std::array<uint32_t, 32> passed_ = {}; ///< Their phase ended before they came to wait.
  bool has_arrivals_ = false;
};

} // namespace ptxrt::cpu
