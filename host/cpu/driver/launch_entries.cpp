// Entry points for kernels and launches.
#include "cpu/driver/entry.hpp"
#include "cpu/exec/limits.hpp"

#include <cstring>

using namespace ptxrt;
using namespace ptxrt::cpu;

namespace {

constexpr unsigned number_of(cu::function_attribute which) { return static_cast<unsigned>(which); }

bool is_about_clusters(cu::function_attribute which) {
  return number_of(which) >= cu::first_cluster_attribute &&
         number_of(which) <= cu::last_cluster_attribute;
}

int64_t attribute_value(const kernel &code, cu::function_attribute which) {
  switch (number_of(which)) {
  case number_of(cu::function_attribute::max_block_threads):
    return code.max_block_threads();
  case number_of(cu::function_attribute::static_shared):
    return code.shared.static_size;
  case number_of(cu::function_attribute::max_dynamic_shared):
    return code.max_dynamic_shared;
  case cu::function_constant_bytes:
    return code.owner->data().placement().constants.readable;
  case cu::function_local_bytes:
    return code.stack.local;
  case cu::function_registers: // There are none to count. This many would not limit occupancy.
    return limits::registers / limits::multiprocessor_threads;
  case cu::function_ptx_target:
    return code.owner->architecture();
  case cu::function_binary_target:
    return limits::architecture;
  case cu::function_caches_in_l1:
    return 0;
  case cu::function_carveout:
    return code.carveout;
  default: // No kernel here has clusters.
    require(is_about_clusters(which));
    return 0;
  }
}

void check_shape(const launch::plan &plan) {
  for (int axis = 0; axis < 3; ++axis) {
    require(plan.grid[axis] != 0 && plan.grid[axis] <= limits::grid[axis]);
    require(plan.block[axis] != 0 && plan.block[axis] <= limits::block[axis]);
    require(plan.block[axis] == plan.code->source->required_threads.value_or(plan.block)[axis]);
  }
  require(plan.block.volume() <= plan.code->max_block_threads());
  require(plan.dynamic_shared <= plan.code->max_dynamic_shared);
}

std::vector<std::byte> pack_parameters(const ptx::function &source, void **values) {
  std::vector<std::byte> packed;
  ptx::layout layout;
  for (const ptx::declaration &parameter : source.parameters) {
    const uint64_t offset = layout.place(parameter);
    packed.resize(layout.size(), std::byte{poison});
    require(values != nullptr && *values != nullptr);
    std::memcpy(packed.data() + offset, *values++, parameter.size());
  }
  return packed;
}

/// `extra` holds pairs of a key and a value, up to a null key.
std::vector<std::byte> packed_by_caller(const ptx::function &source, void **extra) {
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
  ptx::layout layout;
  for (const ptx::declaration &parameter : source.parameters) {
    layout.place(parameter);
  }
  require(size <= layout.size(), cu::result::launch_out_of_resources);
  require(size == layout.size() && (buffer != nullptr || size == 0));
  return {buffer, buffer + size};
}

/// Only those that ask for nothing, or for a priority, of which there is one.
void check_attributes(const cu::launch_config &config) {
  require(config.attribute_count == 0 || config.attributes != nullptr);
  for (const cu::launch_attribute &each : std::span(config.attributes, config.attribute_count)) {
    require(each.id == cu::launch_ignored || each.id == cu::launch_priority ||
                (each.id == cu::launch_cooperative && each.value[0] == 0),
            cu::result::not_supported);
  }
}

} // namespace

cu::result cuFuncGetAttribute(int *value, cu::function_attribute which, cu::function handle) {
  return entry([&](context &current) {
    const std::shared_ptr<kernel> code = current.kernels.at(handle);
    const std::scoped_lock lock(current.mutex);
    out(value) = static_cast<int>(attribute_value(*code, which));
  });
}

cu::result cuFuncSetAttribute(cu::function handle, cu::function_attribute which, int value) {
  return entry([&](context &current) {
    const std::shared_ptr<kernel> code = current.kernels.at(handle);
    const std::scoped_lock lock(current.mutex);
    if (number_of(which) == cu::function_carveout) {
      require(value >= -1 && value <= 100);
      code->carveout = value;
    } else if (is_about_clusters(which)) {
      require(number_of(which) != cu::first_cluster_attribute && value >= 0);
      require(value == 0, cu::result::not_supported);
    } else {
      require(which == cu::function_attribute::max_dynamic_shared && value >= 0 &&
              code->shared.static_size + static_cast<size_t>(value) <= limits::shared);
      code->max_dynamic_shared = value;
    }
  });
}

cu::result cuFuncGetName(const char **name, cu::function handle) {
  return entry([&](context &current) {
    require(handle != nullptr);
    out(name) = lasting_copy(current.kernels.at(handle)->source->name);
    require(*name != nullptr, cu::result::out_of_memory);
  });
}

cu::result cuFuncGetParamInfo(cu::function handle, size_t index, size_t *offset, size_t *size) {
  return entry([&](context &current) {
    const std::shared_ptr<kernel> code = current.kernels.at(handle);
    const std::span parameters = code->source->parameters;
    require(index < parameters.size());
    ptx::layout layout;
    for (const ptx::declaration &parameter : parameters.first(index + 1)) {
      out(offset) = layout.place(parameter);
    }
    set_optional(size, parameters[index].size());
  });
}

cu::result cuFuncSetCacheConfig(cu::function handle, cu::cache_preference preference) {
  return entry([&](context &current) {
    current.kernels.at(handle);
    require(static_cast<unsigned>(preference) <= cu::last_cache_preference);
  });
}

cu::result cuLaunchKernelEx(const cu::launch_config *config, cu::function handle, void **parameters,
                            void **extra) {
  return entry([&](context &current) {
    check_attributes(out(config));
    const std::shared_ptr<kernel> code = current.kernels.at(handle);
    require(parameters == nullptr || extra == nullptr);
    launch::plan plan = {.code = code,
                         .grid = {config->grid[0], config->grid[1], config->grid[2]},
                         .block = {config->block[0], config->block[1], config->block[2]},
                         .dynamic_shared = config->dynamic_shared,
                         .parameters = extra == nullptr ? pack_parameters(*code->source, parameters)
                                                        : packed_by_caller(*code->source, extra)};
    const std::scoped_lock lock(current.mutex);
    check_shape(plan);
    current.submit(config->queue, std::move(plan));
  });
}

cu::result cuLaunchKernel(cu::function handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          cu::stream stream, void **parameters, void **extra) {
  const cu::launch_config config = {
      {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, stream};
  return cuLaunchKernelEx(&config, handle, parameters, extra);
}
