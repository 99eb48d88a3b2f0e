// Detects when a launch has stalled: every thread spins or waits, on every host thread. Only then
// is it certain that lanes spin on their own warp, and not on another warp that is slow.
//
// A host thread is idle in a round in which its blocks make no progress. When it becomes idle it
// starts a new epoch, as it may have stored what others wait for. The launch has stalled once every
// host thread has been idle for a whole round within one epoch.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace ptxrt::cpu {

/// The lanes that a convergence point no longer waits for. See `lockstep`.
enum class bypass_policy : uint8_t { none, spinning_lanes, any_lanes };

/// Shared by the host threads of a launch.
class stall_state {
public:
  explicit stall_state(size_t convergence_points) : points(convergence_points) {}

  std::vector<std::atomic<bypass_policy>> points;

private:
  friend class stall_detector;

  void start_epoch();

  std::mutex mutex_;
  uint64_t epoch_ = 1;
  uint32_t workers_ = 0;
  uint32_t idle_workers_ = 0;
};

/// One for each host thread.
class stall_detector {
public:
  explicit stall_detector(stall_state &shared);
  ~stall_detector();
  stall_detector(const stall_detector &) = delete;

  /// False if the code has no convergence point, and so nothing needs to know.
  bool is_needed() const { return !shared.points.empty(); }
  /// Call it after each round of all resident blocks.
  void end_round();

  stall_state &shared;
  bool has_progress = false; ///< In this round.
  bool is_stalled = false;

private:
  bool was_idle_ = false;
  uint64_t epoch_at_start_ = 0;
  uint64_t counted_in_ = 0; ///< The epoch in which it last counted as idle.
};

} // namespace ptxrt::cpu
