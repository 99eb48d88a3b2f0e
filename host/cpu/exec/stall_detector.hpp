// Finds the moment when a launch has stalled: every thread spins or waits, on every host thread.
// Only then is it certain that lanes spin on their own warp, and not on another that is slow.
//
// A host thread that falls quiet starts a new epoch, as it may have stored what others wait for.
// The launch has stalled once each has had a whole quiet round within one epoch.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace ptxrt::cpu {

/// What lanes at a convergence point have had to stop waiting for, so far in this launch.
enum class gave_up_on : uint8_t { nobody, spinners, anybody };

/// Shared by the host threads of a launch.
class stall_board {
public:
  explicit stall_board(size_t convergence_points) : points(convergence_points) {}

  std::vector<std::atomic<gave_up_on>> points;

private:
  friend class stall_detector;

  void start_epoch();

  std::mutex mutex_;
  uint64_t epoch_ = 1;
  uint32_t workers_ = 0;
  uint32_t quiet_workers_ = 0;
};

/// One for each host thread.
class stall_detector {
public:
  explicit stall_detector(stall_board &board);
  ~stall_detector();
  stall_detector(const stall_detector &) = delete;

  /// False if the code has no convergence point, and so nothing needs to know.
  bool is_needed() const { return !board.points.empty(); }
  /// Call it after each round of all resident blocks.
  void end_round();

  stall_board &board;
  bool has_progress = false; ///< In this round.
  bool is_stalled = false;

private:
  bool was_quiet_ = false;
  uint64_t epoch_at_start_ = 0;
  uint64_t counted_in_ = 0; ///< The epoch in which it last counted as quiet.
};

} // namespace ptxrt::cpu
