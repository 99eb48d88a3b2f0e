// The observer that `--check` gives each resident block. It runs on that block's host thread.
#pragma once

#include "cpu/check/barrier_check.hpp"
#include "cpu/check/checker.hpp"
#include "cpu/check/lockstep_check.hpp"
#include "cpu/check/reporter.hpp"

namespace ptxrt::cpu::check {

inline constexpr uint64_t shared_start = shared_window + space_origin;

class block_checker;

/// Where a thread last got uninitialised bits.
struct uninitialised_origin {
  uint64_t address = 0; ///< Of a load, or the lane that a shuffle read.
  uint32_t line = 0;
  bool is_shuffle = false;
  bool has_exited = false;
  bool was_stored = false; ///< So a later load from local memory is not a new origin.
};

/// What the checker keeps in each thread's `fiber::observer_data`.
struct thread_data {
  block_checker *checker;
  thread_clocks *clocks;
  uninitialised_origin origin;
  bool is_copying = false;
  uint32_t blind_steps = 0; ///< See `block_checker::go_on_blindly`.
  thread_samples samples;
};
static_assert(sizeof(thread_data) <= sizeof(fiber::observer_data));

inline thread_data &data_of(const fiber &thread) {
  return *std::launder(
      reinterpret_cast<thread_data *>(const_cast<fiber &>(thread).observer_data.data()));
}

class block_checker final : public block_observer {
public:
  using service_type = std::remove_pointer_t<instrumentation::access_service>;

  /// Adds to `worker_activity` after each round.
  block_checker(launch_checker &owner, const block &observed, round_activity &worker_activity);

  void start_block(uint64_t index) override;
  void end_round() override;
  void start_thread(fiber &thread) override;
  void exit_thread(const fiber &) override { activity_.has_changed = true; }
  std::byte *invalid_access(fiber &thread, uint64_t address, access what) override;
  void meet_hazard(fiber &thread, instrumentation::hazard what, uint32_t line) override;
  void end_access(fiber &thread, bool has_stored, instrumentation::load_use use) override;
  void fence(fiber &thread, memory_order order, memory_scope scope) override;
  void annotate(fiber &thread, instrumentation::annotation what, uint64_t first, uint64_t second,
                uint32_t line) override;
  void complete_collective(const fiber &waiter) override;
  void arrive_at_barrier(fiber &thread, const barrier &state, barrier_arrival arrival) override;
  void complete_barrier(uint32_t id, const barrier_completion &done) override;
  void arrive_at_cluster(const fiber &thread, memory_order order) override;
  void complete_cluster_phase() override;
  void pass_cluster_barrier(const fiber &thread) override;
  void fail_thread(const fiber &thread, uint32_t line, const failure &reason) override;
  void deadlock(const failure &reason) override;

  // In accesses.cpp.

  std::byte *begin_access(fiber &thread, uint64_t address, access what, std::byte *host) override;
  // The same as `access_service`s, for accesses that name their state space.
  static service_type begin_shared_strong;
  template <ptx::space Where, access_kind Kind> static service_type begin_weak;
  // These serve weak accesses within a word. They make no call, and so save few registers, unless
  // they must fall back on `begin_weak`.
  template <access_kind Kind, uint16_t Size> static service_type begin_shared_word;
  template <access_kind Kind, uint16_t Size> static service_type begin_global_word;
  /// Shorter still, for a word that another lane has just loaded with the same instruction.
  static service_type load_shared_again;

  // In uninitialised.cpp.

  void use_uninitialised(fiber &thread, instrumentation::use what, uint32_t line) override;
  void store_uninitialised(fiber &thread, uint64_t bits, const std::byte *shadow,
                           uint32_t size) override;

private:
  std::byte *begin_shared(fiber &thread, uint64_t address, access what);
  std::byte *begin_global(fiber &thread, uint64_t address, access what);
  std::byte *begin_strong(uint64_t address, access what, std::byte *host);
  std::byte *begin_on_host(fiber &thread, uint64_t address, access what, std::byte *host);
  /// Buffers the last access if it was a weak store to the host, and drops its lock.
  void finish_access();
  template <bool IsShared> void record_access(fiber &thread, uint64_t address, access what);
  void record_strong_access(fiber &thread, access what);
  void record_any_strong_access(fiber &thread, access what);
  access_record record_of(const fiber &thread, uint64_t address, access what) const;
  void find_races(const fiber &thread, const access_history &history, size_t index,
                  uint64_t address, const access_record &next);
  void check_cached_load(const fiber &thread, uint32_t line);
  void check_lockstep(fiber &thread, instrumentation::load_use use);
  /// Acquires and releases through the sync object of the current strong access.
  void synchronise(fiber &thread, access what);
  void release(const fiber &thread, scoped_clocks &into, memory_scope scope);
  void propagate_collective_shadow(const fiber &waiter) const;
  /// After a matrix instruction, any lane may hold what another loaded.
  void share_origin(const fiber &waiter) const;
  std::string describe_origin(const fiber &thread) const;

  // In block_reports.cpp.

  /// As in "at offset 4 of the 64-byte shared variable 'tile'".
  std::string describe(const fiber &thread, uint64_t address) const;
  /// Ends the launch.
  void report_fatal(const fiber &thread, uint32_t line, const failure &reason);
  void report_barrier(const fiber &thread, barrier_arrival next, barrier_arrival earlier);
  /// `word` counts from the start of the memory that `address` lies in.
  void report_race(const fiber &thread, uint64_t address, size_t word, const access_record &next,
                   const access_record &earlier);
  void report_lockstep(const fiber &thread, const access_record &next,
                       const access_record &earlier);
  void report_stale_load(const fiber &thread, uint32_t line, const access_record &write);
  /// Lets a thread go on with a made-up value, unless it has done so very often. Such a value may
  /// keep a loop going for ever.
  void go_on_blindly(fiber &thread, const finding &cause);
  [[noreturn]] void park(fiber &thread);

  launch_checker &owner_;
  const block &block_;
  reporter reports_{owner_};
  round_activity &worker_activity_;
  round_activity activity_;
  block_clocks clocks_;
  lockstep_check lockstep_;
  const shared_layout::variable reserved_;
  const allocation_shadow *const *shadows_; ///< By region.
  access_history shared_;
  std::vector<std::byte> shared_shadow_;
  const uint64_t shared_words_end_ = shared_shadow_.size() / 4 * 4;
  uint32_t shared_epoch_ = 0; ///< A barrier of the whole block starts a new one.
  sync_map sync_objects_;     ///< Of block scope.

  // The current access.
  access what_ = {};
  uint64_t address_ = 0;
  const allocation_shadow *target_ = nullptr; ///< Null unless it is to global memory.
  std::byte *host_ = nullptr;
  std::unique_lock<std::mutex> stripe_lock_;
  std::array<std::byte, 16> old_value_ = {};
  host_store_buffer::store host_store_;
  alignas(16) std::array<std::byte, 16> substitute_ = {}; ///< For an access that is out of bounds.
  std::array<std::byte, 16> clean_shadow_ = {};           ///< For memory that has no shadow.

  /// By barrier, what the threads that arrived without waiting have released.
  std::array<vector_clock, limits::barriers> arrived_;
  std::array<barrier_check, limits::barriers> barriers_;
  /// What the arrivals at the cluster's barrier have released, in this phase and in the last.
  vector_clock cluster_arrived_;
  vector_clock cluster_completed_;
};

} // namespace ptxrt::cpu::check
