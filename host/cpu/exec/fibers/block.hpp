// Schedules the threads of one block, each on a fiber, on one host thread.
//
// A lane runs until it waits or exits. One that exits passes its fiber straight to the next lane
// that has not started, so a kernel that never waits runs as a plain loop.
#pragma once

#include "cpu/abi/limits.hpp"
#include "cpu/abi/matrix.hpp"
#include "cpu/exec/fibers/barrier.hpp"
#include "cpu/exec/fibers/cluster_barrier.hpp"
#include "cpu/exec/launch.hpp"
#include "cpu/exec/thread_groups.hpp"

namespace ptxrt::cpu {

/// With a simulated clock, the nanoseconds that pass while each resident block has a round.
inline constexpr uint64_t simulated_round = 1000;

/// What the blocks on one host thread share.
struct worker {
  cpu::launch &launch;
  fiber_pool fibers;
  std::unique_ptr<worker_observer> observer; ///< May be null.
  std::optional<schedule_rng> rng;           ///< Under `--seed`.
  bool reports_switches = false;             ///< See `worker_observer::end_round`.
  bool has_read_host_memory = false;         ///< In this round, in an instrumented access.
  suspension scheduler = nullptr;
  bool interleaves_warps = launch.mode().is_fully_resident;
  stall_detector stall{launch.stalls};
};

class block {
public:
  enum class progress : uint8_t { running, asleep, ended };

  explicit block(worker &host);

  void start(uint64_t index);
  /// Gives a time slice to every warp, or under `--seed` to some of them.
  progress run_round();

  cpu::launch &launch() const { return worker_.launch; }
  /// For loads that bypass `begin_access`. See `worker::has_read_host_memory`.
  void record_host_read() { worker_.has_read_host_memory = true; }
  std::span<const warp> warps() const { return warps_; }
  spin_tracker &spins_of(uint32_t warp_index) { return warps_[warp_index].spins; }

  matrix::register_file &matrix_registers(uint32_t warp_index) {
    if (!matrix_registers_) {
      matrix_registers_.emplace(warps_.size() * sizeof(matrix::register_file));
    }
    return reinterpret_cast<matrix::register_file *>(matrix_registers_->data())[warp_index];
  }
  /// Visits the threads that have started and not exited, each with its warp.
  template <class Visit> void for_each_thread(Visit visit) const {
    for (const warp &each : warps_) {
      for_each_lane(each.live & each.started,
                    [&](uint32_t lane) { visit(each, *each.lanes[lane]); });
    }
  }
  /// A thread that loops counts at `loop_line`. Under `--check`, `fiber::line` is its last poll.
  void add_threads_to(thread_groups &groups, uint32_t fiber::*loop_line = &fiber::line) const;

  /// Calls a member of `block_observer` on each observer.
  template <auto Event> void notify(auto &&...arguments) const {
    for (const std::shared_ptr<block_observer> &each : observers_) {
      (*each.*Event)(arguments...);
    }
  }

  // The rest run on `thread`'s own fiber.

  /// Checks an access, reports it to the observers, and returns the host memory to use.
  std::byte *begin_access(fiber &thread, uint64_t address, access what);

  /// Suspends the thread in one of its warp's states.
  void wait(fiber &thread, uint32_t warp::*state);
  /// Lets others run, because the thread has used up its time slice.
  void yield(fiber &thread);
  void converge(fiber &thread, uint32_t point);
  /// Under `--seed`, may put the thread to sleep for some rounds.
  void maybe_preempt(fiber &thread);
  /// Under `--resident full`, ends the time slice. So all other warps make an access between two of
  /// this one's, as they do on a GPU while it waits for memory.
  void wait_for_memory(fiber &thread);
  void join_collective(fiber &thread);
  /// Waits for all 32 lanes. The last to arrive calls `work`, before any of them continues.
  void join_whole_warp(fiber &thread, void (*work)(fiber &last));
  /// Returns what `services::barrier_sync` does.
  uint64_t join_barrier(fiber &thread, barrier_arrival arrival);
  /// Returns false if the thread has already arrived in this phase.
  bool arrive_at_cluster(fiber &thread, memory_order order);
  void wait_for_cluster(fiber &thread);

  // These leave the fiber without unwinding it, so no frame on it may own memory.

  [[noreturn]] void exit(fiber &thread);
  /// Ends the launch, and frees the memory of `reason`, to which it adds the thread and the line.
  [[noreturn]] void fail(fiber &thread, uint32_t line, failure &&reason);
  /// Ends the block. The caller has failed the launch.
  [[noreturn]] void abort(fiber &thread);
  /// Stops the thread for good. The block runs on as far as it can without it.
  [[noreturn]] void park(fiber &thread);

private:
  static void run_lanes(fiber &thread);
  void run_warp(uint32_t index);
  uint32_t next_lane(const warp &lanes);
  fiber &take_ready(uint32_t index);
  /// Switches to another ready lane of the warp, or else to the scheduler.
  void suspend(fiber &thread);
  /// Its usual case: the next lane has started, and no mode cares about the switch.
  bool try_switch(fiber &thread);
  void suspend_slowly(fiber &thread);
  [[noreturn]] void leave(fiber &thread);
  void start_thread(fiber &thread, uint32_t warp_index, uint32_t lane);
  void retire(const fiber &thread);
  void try_complete(const fiber &waiter);
  void report_arrival(fiber &thread, barrier_arrival arrival);
  void try_release(uint32_t id, uint32_t warp_index);
  void try_release_cluster();
  void refuel(fiber &thread);
  void report_deadlock() const;

  worker &worker_;
  block_state state_;
  std::vector<std::byte> shared_;
  std::vector<dim3> thread_indices_;
  std::vector<warp> warps_;
  std::vector<std::shared_ptr<block_observer>> observers_;
  uint32_t live_warps_ = 0;
  std::array<barrier, limits::barriers> barriers_ = {};
  uint32_t barriers_in_use_ = 0;
  std::optional<cluster_barrier> cluster_;  ///< Null until a thread uses it.
  std::optional<mapping> matrix_registers_; ///< The same.
  uint32_t random_ = 0;
  bool has_parked_ = false;
  bool has_failed_ = false;
};

} // namespace ptxrt::cpu
