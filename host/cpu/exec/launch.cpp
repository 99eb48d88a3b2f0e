#include "cpu/exec/launch.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/exec/engine_selector.hpp"
#include "cpu/exec/fibers/scheduler.hpp"
#include "cpu/exec/loop_engine.hpp"
#include "cpu/exec/workers.hpp"

namespace ptxrt::cpu {

launch::launch(plan what, address_space &memory, driver_runtime &runtime)
    : plan_(std::move(what)), memory_(memory), runtime_(runtime),
      shared_addresses_(code().shared.address_table()),
      common_{.block_dim = plan_.block,
              .grid_dim = plan_.grid,
              .grid_id = plan_.grid_id,
              .regions = memory.regions(),
              .shared_addresses = shared_addresses_.data(),
              .parameters = plan_.parameters.data(),
              .shared_size = code().shared.size_with(plan_.dynamic_shared),
              .total_shared_size = code().shared.size_without_gaps(plan_.dynamic_shared),
              .dynamic_shared_size = plan_.dynamic_shared,
              .parameter_size = static_cast<uint32_t>(plan_.parameters.size()),
              .local_limit = static_cast<uint32_t>(code().stack.local_bytes(plan_.stack_limit))} {
  try {
    const kernel_engines::choice chosen = code().engines->choose(shape());
    entry_ = chosen.entry;
    loops_ = chosen.loops;
  } catch (const ptx::error &problem) {
    throw failure{cu::result::invalid_ptx, problem.what()};
  }
}

loop_shape launch::shape() const { return {common_, shared_addresses_, plan_.dynamic_shared != 0}; }

void launch::fail(failure reason) {
  if (!has_failed_.exchange(true)) {
    failure_ = std::move(reason);
  }
}

void launch::spread(uint64_t most, const std::function<void()> &work) {
  run_on_cores(most, [&] {
    try {
      work();
    } catch (const std::bad_alloc &) {
      fail(
          {cu::result::launch_out_of_resources, "the host has no memory for the kernel's threads"});
    }
  });
}

std::optional<failure> launch::run(const std::atomic<bool> &is_abandoned) {
  is_abandoned_ = &is_abandoned;
  if (loops_ != nullptr) {
    run_in_loops(*this, *loops_);
  } else {
    const auto start = std::chrono::steady_clock::now();
    run_on_fibers(*this);
    code().engines->note_run(shape(), std::chrono::steady_clock::now() - start);
  }
  return failure_;
}

void start_block(block_state &block, uint64_t index) {
  block.block_idx = unflatten(index, block.grid_dim);
  block.multiprocessor = index % limits::multiprocessors;
  std::fill_n(block.shared, block.shared_size, std::byte{poison});
}

} // namespace ptxrt::cpu
