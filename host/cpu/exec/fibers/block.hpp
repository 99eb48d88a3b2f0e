#pragma once

#include "cpu/abi/limits.hpp"
#include "cpu/exec/fibers/barrier.hpp"
#include "cpu/exec/launch.hpp"

namespace ptxrt::cpu {

namespace check {
class block_watch;
class launch_watch;
} // namespace check

/// Where time is simulated, the nanoseconds that pass while each resident block has a round.
inline constexpr uint64_t simulated_round = 1000;

/// What the blocks on one host thread share.
struct worker {
  launch &work;
  fiber_pool fibers;
  check::launch_watch *watch;      ///< Null unless a mode is on.
  std::optional<hostility> chance; ///< Under `--seed`.
  uint64_t spin_period = 0;        ///< Of the `spin_detector`.
  suspension scheduler = nullptr;
  stall_detector stall{work.stalls()};
};

struct thread_failure {
  failure reason;   ///< Without the thread's place.
  std::string more; ///< For the end of the check's report.
};

/// Schedules the threads of one block on one host thread.
///
/// A lane runs until it waits or exits. One that exits passes its fiber straight to the next lane
/// that has not started, so a kernel that never waits is a plain loop.
class block {
public:
  enum class progress : uint8_t { running, asleep, ended };

  explicit block(worker &host);
  ~block();

  void start(uint64_t index);
  /// Gives every warp a turn, or under `--seed` some of them.
  progress run_round();

  launch &owner() const { return host_.work; }
  /// For the scheduler; a thread has its `watcher`. Null unless a mode is on.
  check::block_watch *watch() const { return watch_.get(); }

  /// Visits those that have started and not exited.
  void for_each_thread(const std::function<void(const warp &, const fiber &)> &visit) const;
  bool has_unstarted_threads() const;

  // The rest run on `thread`'s own fiber.

  /// The host memory behind a service's weak access. Under `--check` it sets
  /// `thread.access_shadow`.
  std::byte *reach(fiber &thread, uint64_t address, access what);

  /// Suspends the thread in one of its warp's states.
  void wait(fiber &thread, uint32_t warp::*state);
  /// Lets others run, because the thread has used up its turn.
  void yield(fiber &thread);
  void converge(fiber &thread, uint32_t point);
  spin_tracker &spins_of(uint32_t warp_index) { return warps_[warp_index].spins; }
  /// Under `--seed`, others may run now.
  void offer_switch(fiber &thread);
  void join_collective(fiber &thread);
  void join_barrier(fiber &thread, barrier::arrival how);
  [[noreturn]] void exit(fiber &thread);
  /// Ends the launch with the `failure` or `thread_failure` that `explain` returns. A fiber's
  /// frames never unwind, so whatever owns memory must live only inside `explain`.
  template <class Explain> [[noreturn]] void fail(fiber &thread, uint32_t line, Explain explain) {
    note_failure(thread, line, {explain()});
    leave(thread);
  }
  /// Stops the thread for good. The block goes on as far as it can without it.
  [[noreturn]] void strand(fiber &thread);
  /// The start of the check's report on a thread.
  std::string describe(const fiber &thread, uint32_t line) const;

private:
  static void run_lanes(fiber &thread);
  void run_warp(uint32_t index);
  uint32_t next_lane(const warp &lanes);
  fiber &take_ready(uint32_t index);
  /// Hands over to another ready lane of the warp, or else to the scheduler.
  void suspend(fiber &thread);
  [[noreturn]] void leave(fiber &thread);
  void adopt(fiber &thread, uint32_t warp_index, uint32_t lane);
  void retire(const fiber &thread);
  void try_complete(const fiber &waiter);
  void try_release(uint32_t id, uint32_t warp_index);
  void refuel(fiber &thread);
  void note_failure(const fiber &thread, uint32_t line, const thread_failure &found);
  void report_deadlock();

  worker &host_;
  const bool checks_;
  block_state state_;
  std::vector<std::byte> shared_;
  std::vector<dim3> thread_indices_;
  std::vector<warp> warps_;
  std::unique_ptr<check::block_watch> watch_;
  uint32_t live_warps_ = 0;
  std::array<barrier, limits::barriers> barriers_ = {};
  uint32_t barriers_in_use_ = 0;
  uint32_t random_ = 0;
  bool has_stranded_ = false;
  bool has_failed_ = false;
};

} // namespace ptxrt::cpu
