#include "cpu/exec/launch.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/ptx/declarations.hpp"

#include <cstring>
#include <thread>

namespace ptxrt::cpu {

launch::launch(config given, address_space &memory, builtin_printf_and_heap &runtime,
               const std::atomic<bool> &is_cancelled)
    : memory(memory), runtime(runtime), lowered(given.code->lowered()),
      stalls(lowered.convergence_points), config_(std::move(given)),
      shared_addresses_(code().shared.address_table()),
      common_{.block_dim = config_.block,
              .grid_dim = config_.grid,
              .grid_id = config_.grid_id,
              .regions = memory.regions(),
              .shared_addresses = shared_addresses_.data(),
              .parameters = config_.parameters.data(),
              .shared_size = code().shared.size_with(config_.dynamic_shared),
              .total_shared_size = code().shared.size_without_redzones(config_.dynamic_shared),
              .dynamic_shared_size = config_.dynamic_shared,
              .parameter_size = static_cast<uint32_t>(config_.parameters.size()),
              .local_limit = static_cast<uint32_t>(code().stack.local_bytes(config_.stack_limit)),
              .is_explicit_cluster =
                  config_.has_cluster_shape || ptx::has_explicit_cluster(*code().source),
              .first_warp_slot = 0},
      compiled_(code().engines->choose(shape())), is_cancelled_(is_cancelled) {
  if (config_.is_cooperative) {
    // Cooperative groups count the grid's arrivals in the second word.
    constexpr size_t size = 2 * sizeof(uint32_t);
    const uint64_t address = memory.allocate(size, allocation_kind::internal);
    grid_workspace_ = {nullptr, [&memory, address](void *) {
                         memory.release(address, allocation_kind::internal);
                       }};
    std::memset(memory.find(address, size), 0, size);
    common_.grid_workspace = address;
  }
}

void launch::fail(failure reason) {
  if (!has_failed_.exchange(true)) {
    failure_ = std::move(reason);
  }
}

void launch::run_on_workers(uint64_t max_workers, const std::function<void()> &work) {
  const auto guarded = [&] {
    try {
      work();
    } catch (const std::bad_alloc &) {
      fail(
          {cu::result::launch_out_of_resources, "the host has no memory for the kernel's threads"});
    }
  };
  const uint64_t workers = std::min(host_cores(), max_workers);
  if (config_.is_cooperative) {
    cooperative_share_ = (config_.grid.volume() + workers - 1) / workers;
  }
  std::vector<std::jthread> others;
  while (others.size() + 1 < workers) {
    try {
      others.emplace_back(guarded);
    } catch (const std::system_error &) {
      if (config_.is_cooperative) {
        fail({cu::result::launch_out_of_resources, "the host cannot start enough threads"});
      }
      break; // The threads that did start take all the work.
    }
  }
  guarded();
}

uint64_t host_cores() {
  static const uint64_t count = std::max(std::thread::hardware_concurrency(), 1U);
  return count;
}

void start_block(block_state &block, uint64_t index) {
  block.block_idx = unflatten(index, block.grid_dim);
  block.multiprocessor = index % limits::multiprocessors;
  std::fill_n(block.shared, block.shared_size, std::byte{poison});
}

} // namespace ptxrt::cpu
