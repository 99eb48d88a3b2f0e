// Finds threads that can never go on, and says where they are.
#pragma once

#include "cpu/exec/launch.hpp"

#include <chrono>

namespace ptxrt::cpu {
class block;
class fiber;
} // namespace ptxrt::cpu

namespace ptxrt::cpu::check {

/// Threads by where they wait, and for what.
class wait_groups {
public:
  void add(const block &stuck);
  std::string text() const;

private:
  struct members {
    uint64_t count = 0;
    // The indices of the block and of the thread, z first.
    std::array<uint32_t, 6> first;
    std::array<uint32_t, 6> last;
  };

  std::map<std::tuple<const kernel *, std::vector<uint32_t>, std::string>, members> groups_;
};

/// Compares the thread's registers and local memory with earlier samples. It must be running.
void sample_spin(fiber &thread, uint64_t period);

/// What the host threads of all running launches of a context share.
struct spin_board {
  std::atomic<uint64_t> changes = 0;
  /// Work in another stream may yet set a flag, so the context gets more time.
  std::atomic<bool> has_streams = false;

  std::mutex mutex;
  size_t workers = 0;
  size_t stuck_workers = 0; ///< Since `changes` was `stuck_since`.
  uint64_t stuck_since = 0;
  wait_groups groups;
};

/// Finds spinning that cannot end: no memory changes, and each thread either stays blocked or comes
/// back to a state that it was in before. A thread that counts its rounds never does.
class spin_detector {
public:
  explicit spin_detector(spin_board &board);
  ~spin_detector();
  spin_detector(const spin_detector &) = delete;

  /// Zero, or the number of the period in which threads should be sampled.
  uint64_t period() const { return is_sampling_ ? period_ : 0; }

  struct round {
    bool has_changed;
    bool has_polled;
    bool has_read_clock;
  };
  struct finding {
    bool is_certain; ///< Every worker of the context is stuck. Otherwise this one has polled for
                     ///< long.
    std::string groups;
  };

  /// Call it after each round.
  std::optional<finding> look(round last, std::span<const std::unique_ptr<block>> blocks);

private:
  using clock = std::chrono::steady_clock;

  spin_board &board_;
  uint64_t changes_seen_ = 0;
  clock::time_point quiet_since_ = clock::now();
  clock::duration period_end_ = {};
  uint64_t period_ = 0;
  bool is_sampling_ = false;
  bool is_stuck_ = false;
  round in_period_ = {};
};

} // namespace ptxrt::cpu::check
