// The observers for `--check` and `--stats`: what they keep for a context and for a launch.
//
//   bounds, data races      accesses.cpp, with access_history, happens_before and sync_objects
//   uninitialised values    uninitialised.cpp
//   heap blocks             heap_blocks
//   reliance on lockstep    lockstep_check
//   divergent barriers      barrier_check
//   missing system fences   host_store_buffer
//   deadlocks               deadlock
//   `--find-nan`            nan_check
//   `--stats`               statistics
//
// To add a check, give it a file here, and make it a member of `block_checker`, as `barrier_check`
// is. Call it from the event that it needs in block_checker.cpp, or from accesses.cpp for loads and
// stores, and word its report in block_reports.cpp. A `reporter` passes that to the `finding_log`.
// An observer of its own, as `statistics` is, suits only what needs no weak accesses, because under
// `--check` those go straight to `block_checker`.
#pragma once

#include "cpu/check/deadlock.hpp"
#include "cpu/check/findings.hpp"
#include "cpu/check/heap_blocks.hpp"
#include "cpu/check/host_store_buffer.hpp"
#include "cpu/check/statistics.hpp"
#include "cpu/check/sync_objects.hpp"

namespace ptxrt::cpu::check {

class launch_checker;

class context_checker final : public context_observer {
public:
  explicit context_checker(const modes &mode) : mode_(mode) {}

  std::unique_ptr<launch_observer> observe_launch(launch &work) override;
  std::shared_ptr<std::byte> observe_allocation(const allocation &item) override;
  void use_streams() override { deadlocks.has_streams = true; }

  /// By region. Only the entries of live allocations are valid.
  allocation_shadow **shadows() const {
    return reinterpret_cast<allocation_shadow **>(shadow_table_.data());
  }
  /// Whether the launch that `block` belongs to still runs. A launch that has ended is taken to
  /// happen before every later access.
  bool is_running(uint32_t block);
  /// The kernel of that launch, or null if it has ended.
  std::shared_ptr<const kernel> kernel_of(uint32_t block);
  /// Where the record's lowest lane was. Empty if its launch has ended.
  std::string describe(const access_record &earlier);

  device_sync_objects sync_objects;
  host_store_buffer host_stores;
  heap_blocks heap;
  deadlock_state deadlocks;

private:
  friend launch_checker;

  const launch_checker *find(uint32_t block) const;

  const modes &mode_;
  mapping shadow_table_{(region_mask + 1) * sizeof(void *)};
  std::mutex mutex_;
  std::vector<const launch_checker *> running_;
  uint32_t epoch_ = 0; ///< A launch that finds no other running starts a new one.
  uint32_t next_block_ = 0;
};

class launch_checker final : public launch_observer {
public:
  launch_checker(context_checker &context, cpu::launch &launch);
  /// Fails the launch if its findings call for that, and prints the statistics.
  ~launch_checker() override;

  std::unique_ptr<worker_observer> observe_worker() override;

  bool owns(uint32_t block) const { return block - first_block < block_count_; }

  finding &add_finding(const sighting &seen, const std::function<report_text()> &describe);
  /// For what ends the launch at once. Only the first is reported.
  void report_fatal(finding_kind kind, std::vector<uint32_t> call_stack, cu::result status,
                    std::string_view what, std::string_view details);
  /// The launch must fail, as a thread has faulted or stopped for good. It gets some more rounds.
  void doom() { rounds_since_doom_ |= 1; }
  /// Counts a round. Held findings are printed, and a doomed launch ends, in time.
  void end_round();
  /// Prints the first warning, and lets the launch continue.
  void warn(std::string_view what, std::string_view details);

  cpu::launch &launch;
  context_checker &context;
  const bool has_block_scope;
  uint32_t epoch;
  uint32_t first_block;              ///< Blocks are numbered across the launches of an epoch.
  std::shared_ptr<statistics> stats; ///< Under `--stats`.

private:
  /// Fails the launch if it is doomed, or if a finding calls for that.
  void conclude();

  uint32_t block_count_;
  std::once_flag warned_;
  std::once_flag has_ended_;
  std::mutex mutex_;
  std::set<const finding *> findings_;
  // Each is zero until it starts to count.
  std::atomic<uint32_t> rounds_since_hold_ = 0;
  std::atomic<uint32_t> rounds_since_doom_ = 0;
};

} // namespace ptxrt::cpu::check
