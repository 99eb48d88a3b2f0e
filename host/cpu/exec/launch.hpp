#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/exec/address_space.hpp"
#include "cpu/exec/driver_runtime.hpp"
#include "cpu/exec/failure.hpp"
#include "cpu/exec/module.hpp"
#include "cpu/exec/stall_detector.hpp"

#include <atomic>
#include <functional>

namespace ptxrt::cpu {

/// One run of a kernel, shared by the host threads that work on its blocks.
class launch {
public:
  struct plan {
    std::shared_ptr<const kernel> code;
    dim3 grid;
    dim3 block;
    uint32_t dynamic_shared;
    size_t stack_limit;
    uint64_t grid_id;
    std::vector<std::byte> parameters;
  };

  /// Compiles the kernel if need be, and throws a `failure` if it cannot.
  launch(plan what, address_space &memory, driver_runtime &runtime);

  /// Returns when every block has ended, with the first failure if there was one. Blocks end
  /// early once `is_abandoned` is set.
  std::optional<failure> run(const std::atomic<bool> &is_abandoned);

  /// Ends all blocks at their next suspension.
  void fail(failure reason);

  bool is_over() const {
    return has_failed_.load(std::memory_order_relaxed) ||
           is_abandoned_->load(std::memory_order_relaxed);
  }

  /// Calls `work` on up to `most` host threads, and waits for them.
  void spread(uint64_t most, const std::function<void()> &work);
  /// The first of the next `count` blocks. Some or all may lie past the grid's end.
  uint64_t take_blocks(uint64_t count) { return next_block_.fetch_add(count); }

  device_function entry() const { return entry_; }
  const kernel &code() const { return *plan_.code; }
  const block_state &common_state() const { return common_; }
  address_space &memory() const { return memory_; }
  driver_runtime &runtime() const { return runtime_; }
  stall_board &stalls() { return stalls_; }

private:
  loop_shape shape() const;

  plan plan_;
  address_space &memory_;
  driver_runtime &runtime_;
  std::vector<uint32_t> shared_addresses_;
  block_state common_;
  stall_board stalls_{code().owner->convergence_points()};
  device_function entry_ = nullptr;
  const loop_code *loops_ = nullptr;
  const std::atomic<bool> *is_abandoned_ = nullptr;
  std::atomic<uint64_t> next_block_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::optional<failure> failure_;
};

/// Makes a copy of a launch's `common_state`, which has its shared memory, that of a new block.
void start_block(block_state &block, uint64_t index);

/// For turns that are uneven, and so interleave threads at different points, but repeatably.
constexpr uint32_t next_random(uint32_t last) { return last * 1664525 + 1013904223; }

} // namespace ptxrt::cpu
