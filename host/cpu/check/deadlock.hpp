// Finds threads that can never continue, and says where they are.
#pragma once

#include "cpu/exec/fibers/block.hpp"

#include <chrono>

namespace ptxrt::cpu::check {

class launch_checker;

/// What the threads on one host thread did in a round.
struct round_activity {
  /// Memory has changed, a thread has started or ended, or a thread has read the host's memory,
  /// which may change at any time.
  bool has_changed = false;
  bool has_polled = false; ///< With any strong access.
};

/// The hashes of one thread's state, in the last sampling period in which it ran.
struct thread_samples {
  uint64_t period = 0;
  uint64_t count = 0;
  size_t kept = 0;
  bool repeats = false;
};

/// What the host threads of all running launches of a context share.
struct deadlock_state {
  std::atomic<uint64_t> changes = 0;
  /// Work in another stream may yet set a flag, so the context gets more time.
  std::atomic<bool> has_streams = false;

  std::mutex mutex;
  size_t workers = 0;
  size_t stuck_workers = 0; ///< Since `changes` was `stuck_since`.
  uint64_t stuck_since = 0;
  thread_groups groups;
};

/// Finds, on one host thread, spinning that cannot end: no memory changes, and each thread either
/// stays blocked or returns to an earlier state. A thread that counts its iterations never does.
class deadlock_detector {
public:
  explicit deadlock_detector(launch_checker &owner);
  ~deadlock_detector();
  deadlock_detector(const deadlock_detector &) = delete;

  /// Call it after each round. It reports a deadlock once every host thread is stuck, and warns if
  /// this one has polled for long. Returns whether threads should be sampled in the next round.
  bool end_round(round_activity last, std::span<const std::unique_ptr<block>> blocks);
  void resume_thread(fiber &thread) const;
  /// Compares the thread's registers and local memory with earlier samples. It must be running.
  static void sample(fiber &thread);

private:
  using clock = std::chrono::steady_clock;

  void end_period(std::span<const std::unique_ptr<block>> blocks);
  /// Counts this host thread as stuck. Returns the waiting threads of all once all are stuck.
  std::optional<std::string> declare_stuck(std::span<const std::unique_ptr<block>> blocks);
  std::string describe_unstarted_blocks() const;

  launch_checker &owner_;
  deadlock_state &shared_;
  uint64_t changes_seen_ = 0;
  clock::time_point quiet_since_ = clock::now();
  clock::duration period_end_ = {};
  uint64_t period_ = 0;
  bool is_sampling_ = false;
  bool is_stuck_ = false;
  // In this period.
  bool has_polled_ = false;
  bool has_read_clock_ = false;
};

} // namespace ptxrt::cpu::check
