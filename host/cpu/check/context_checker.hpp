#pragma once

#include "cpu/check/deadlock.hpp"
#include "cpu/check/heap_blocks.hpp"
#include "cpu/check/host_store_buffer.hpp"
#include "cpu/check/statistics.hpp"
#include "cpu/check/sync_objects.hpp"

namespace ptxrt::cpu::check {

class launch_watch;

/// What the modes keep for one context.
class context_watch {
public:
  /// Whether the launch that `block` belongs to still runs. One that has ended is taken to be
  /// ordered before all that comes later.
  bool is_running(uint32_t block);
  /// Empty if its launch has ended.
  std::string describe(const record &earlier);

  device_signals signals;
  late_stores to_host;
  heap_blocks heap;
  spin_board spins;

private:
  friend launch_watch;

  const launch_watch *find(uint32_t block) const;

  std::mutex mutex_;
  std::vector<const launch_watch *> running_;
  uint32_t era_ = 0; ///< A new one begins with a launch that finds no other running.
  uint32_t next_block_ = 0;
};

/// What the modes keep for one launch, while it runs.
class launch_watch {
public:
  explicit launch_watch(launch &work);
  /// Prints the statistics, if they were asked for.
  ~launch_watch();
  launch_watch(const launch_watch &) = delete;

  bool owns(uint32_t block) const { return block - first_block < block_count_; }

  /// Ends the launch, and prints the first finding on stderr.
  void report(cu::result status, std::string_view what, std::string_view details);

  /// A read that comes before the write that it races with first shows as an unwritten value. So
  /// that finding is held back for a while, and gives way to a race. The thread must not go on.
  void suspect(std::string_view what, std::string_view details);
  /// Prints the first, and lets the launch go on.
  void warn(std::string_view what, std::string_view details);
  void report_race(std::string_view what, std::string_view details);
  bool has_suspicion() const { return suspicion_age_ != 0; }
  void end_round();

  launch &work;
  context_watch &context;
  const bool has_block_scope;
  uint32_t era;
  uint32_t first_block;
  std::optional<statistics> counts;

private:
  void print_finding(cu::result status, std::string_view what, std::string_view details);
  void confirm_suspicion();

  uint32_t block_count_;
  std::once_flag warned_;
  std::once_flag suspected_;
  std::pair<std::string, std::string> suspicion_;
  /// In rounds and stopped threads. Zero if there is none.
  std::atomic<uint32_t> suspicion_age_ = 0;
  std::once_flag reported_;
};

} // namespace ptxrt::cpu::check
