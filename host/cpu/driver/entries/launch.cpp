// Entry points that launch a kernel, or ask about a launch's configuration.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/library.hpp"

#include <algorithm>
#include <cstring>

using namespace ptxrt;
using namespace ptxrt::cpu;

namespace {

void check_shape(const launch::config &request) {
  for (int axis = 0; axis < 3; ++axis) {
    require(request.grid[axis] != 0 && request.grid[axis] <= limits::grid[axis]);
    require(request.block[axis] != 0 && request.block[axis] <= limits::block[axis]);
    require(request.block[axis] ==
            request.code->source->required_threads.value_or(request.block)[axis]);
  }
  require(request.block.volume() <= request.code->max_block_threads());
  require(request.dynamic_shared <= request.code->max_dynamic_shared);
}

std::vector<std::byte> pack_parameters(const kernel &code, void **values) {
  std::vector<std::byte> packed(code.parameter_bytes, std::byte{poison});
  for (size_t index = 0; index < code.parameter_offsets.size(); ++index) {
    require(values != nullptr && values[index] != nullptr);
    std::memcpy(packed.data() + code.parameter_offsets[index], values[index],
                code.source->parameters[index].size());
  }
  return packed;
}

/// `extra` holds pairs of a key and a value, up to a null key.
std::vector<std::byte> packed_by_caller(const kernel &code, void **extra) {
  const std::byte *buffer = nullptr;
  size_t size = 0;
  for (; extra[0] != nullptr; extra += 2) {
    const auto key = reinterpret_cast<uintptr_t>(extra[0]);
    if (key == cu::launch_buffer) {
      buffer = static_cast<const std::byte *>(extra[1]);
    } else {
      require(key == cu::launch_buffer_size);
      size = out(static_cast<size_t *>(extra[1]));
    }
  }
  require(size <= code.parameter_bytes, cu::result::launch_out_of_resources);
  require(size == code.parameter_bytes && (buffer != nullptr || size == 0));
  return {buffer, buffer + size};
}

/// Returns whether the launch is cooperative. The other attributes that it accepts have no effect.
bool check_attributes(const cu::launch_config &config) {
  constexpr std::array hints = {cu::launch_ignored,        cu::launch_access_policy,
                                cu::launch_cluster_policy, cu::launch_may_start_early,
                                cu::launch_priority,       cu::launch_sync_domain_map,
                                cu::launch_sync_domain,    cu::launch_preferred_cluster_size,
                                cu::launch_carveout,       cu::launch_sync_policy};
  bool is_cooperative = false;
  require(config.attribute_count == 0 || config.attributes != nullptr);
  for (const cu::launch_attribute &each : std::span(config.attributes, config.attribute_count)) {
    if (each.id == cu::launch_cooperative) {
      is_cooperative = each.value[0] != 0;
    } else if (each.id != cu::launch_cluster_size) {
      require(std::ranges::count(hints, each.id) != 0, cu::result::not_supported);
    } else if (each.value[0] != 1 || each.value[1] != 1 || each.value[2] != 1) {
      throw failure{cu::result::not_supported, "a cluster of the CPU device has one block"};
    }
  }
  return is_cooperative;
}

/// The blocks that the whole device holds at once, as the occupancy calculator promises.
int resident_block_count(cu::function handle, const cu::launch_config &config) {
  const dim3 block = {config.block[0], config.block[1], config.block[2]};
  int blocks = 0;
  const cu::result status = cuOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, handle, static_cast<int>(std::min<uint64_t>(block.volume(), INT32_MAX)),
      config.dynamic_shared);
  require(status == cu::result::success, status);
  return blocks * static_cast<int>(limits::multiprocessors);
}

} // namespace

cu::result cuLaunchKernelEx(const cu::launch_config *config, cu::function handle, void **parameters,
                            void **extra) {
  return entry([&](context &current) {
    const bool is_cooperative = check_attributes(out(config));
    const std::shared_ptr<kernel> code = find_function(current, handle);
    code->lowered(); // This may refuse the kernel or take long, so it comes before the lock.
    require(parameters == nullptr || extra == nullptr);
    launch::config request = {.code = code,
                              .grid = {config->grid[0], config->grid[1], config->grid[2]},
                              .block = {config->block[0], config->block[1], config->block[2]},
                              .dynamic_shared = config->dynamic_shared,
                              .parameters = extra == nullptr ? pack_parameters(*code, parameters)
                                                             : packed_by_caller(*code, extra),
                              .is_cooperative = is_cooperative};
    request.has_cluster_shape =
        std::ranges::any_of(std::span(config->attributes, config->attribute_count),
                            [](const auto &each) { return each.id == cu::launch_cluster_size; });
    if (is_cooperative) {
      // With no room for even one block, the fault lies in the block's shape.
      const uint64_t resident = resident_block_count(handle, *config);
      require(resident == 0 || request.grid.volume() <= resident,
              cu::result{cu::cooperative_launch_too_large});
    }
    current.streams.wait_for_room(config->queue);
    const std::scoped_lock lock(current.mutex);
    check_shape(request);
    current.submit(config->queue, std::move(request));
  });
}

cu::result cuLaunchKernel(cu::function handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          cu::stream stream, void **parameters, void **extra) {
  const cu::launch_config config = {
      {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, stream};
  return cuLaunchKernelEx(&config, handle, parameters, extra);
}

cu::result cuLaunchCooperativeKernel(cu::function handle, unsigned grid_x, unsigned grid_y,
                                     unsigned grid_z, unsigned block_x, unsigned block_y,
                                     unsigned block_z, unsigned shared, cu::stream stream,
                                     void **parameters) {
  cu::launch_attribute cooperative = {cu::launch_cooperative, {1}};
  const cu::launch_config config = {
      {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, stream, &cooperative, 1};
  return cuLaunchKernelEx(&config, handle, parameters, nullptr);
}

cu::result cuOccupancyMaxActiveClusters(int *clusters, cu::function handle,
                                        const cu::launch_config *config) {
  return entry([&](context &) {
    check_attributes(out(config));
    out(clusters) = resident_block_count(handle, *config);
  });
}

cu::result cuOccupancyMaxPotentialClusterSize(int *size, cu::function handle,
                                              const cu::launch_config *config) {
  return entry(
      [&](context &) { out(size) = std::min(resident_block_count(handle, out(config)), 1); });
}
