// One run of a kernel: what the host threads that work on its blocks share, on any engine.
#pragma once

#include "cpu/exec/builtin_printf_and_heap.hpp"
#include "cpu/exec/failure.hpp"
#include "cpu/exec/module.hpp"
#include "cpu/exec/stall_detector.hpp"

#include <atomic>
#include <functional>

namespace ptxrt::cpu {

class launch {
public:
  struct config {
    std::shared_ptr<const kernel> code;
    dim3 grid;
    dim3 block;
    uint32_t dynamic_shared;
    size_t stack_limit;
    uint64_t grid_id;
    std::vector<std::byte> parameters;
    bool is_cooperative = false;    ///< All its blocks are resident at once.
    bool has_cluster_shape = false; ///< The launch asks for clusters, which are of one block.
  };

  /// Chooses the engine and compiles the kernel if need be, or throws a `failure`. Blocks end early
  /// once `is_cancelled` is set.
  launch(config given, address_space &memory, builtin_printf_and_heap &runtime,
         const std::atomic<bool> &is_cancelled);

  /// Ends all blocks at their next suspension. Only the first reason is kept.
  void fail(failure reason);
  /// Valid once the launch has run.
  const std::optional<failure> &first_failure() const { return failure_; }
  bool is_over() const {
    return has_failed_.load(std::memory_order_relaxed) ||
           is_cancelled_.load(std::memory_order_relaxed);
  }

  /// Calls `work` on one host thread for each core, up to `max_workers`, and waits for them.
  void run_on_workers(uint64_t max_workers, const std::function<void()> &work);
  /// In a cooperative launch, the blocks that each host thread must keep resident. Otherwise zero.
  uint64_t cooperative_share() const { return cooperative_share_; }
  /// The first of the next `count` blocks. Some or all may lie past the grid's end.
  uint64_t take_blocks(uint64_t count) { return next_block_.fetch_add(count); }

  const kernel &code() const { return *config_.code; }
  const std::shared_ptr<const kernel> &shared_code() const { return config_.code; }
  const modes &mode() const { return code().owner->mode; }
  const engine_selector::choice &compiled() const { return compiled_; }
  /// The fields that are the same in every block.
  const block_state &common_state() const { return common_; }
  loop_shape shape() const { return {common_, shared_addresses_, config_.dynamic_shared != 0}; }

  address_space &memory;
  builtin_printf_and_heap &runtime;
  const lower::lowered_kernel &lowered;
  stall_state stalls;

private:
  config config_;
  std::vector<uint32_t> shared_addresses_;
  block_state common_;
  std::shared_ptr<void> grid_workspace_;
  uint64_t cooperative_share_ = 0;
  engine_selector::choice compiled_;
  const std::atomic<bool> &is_cancelled_;
  std::atomic<uint64_t> next_block_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::optional<failure> failure_;
};

uint64_t host_cores();

/// Prepares a copy of a launch's `common_state`, with shared memory of its own, for a new block.
void start_block(block_state &block, uint64_t index);

/// Varies the length of time slices, so that threads interleave at different points, repeatably.
constexpr uint32_t next_random(uint32_t last) { return last * 1664525 + 1013904223; }

} // namespace ptxrt::cpu
