// Entry points that describe and configure a kernel.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"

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
    return code.owner->outline().architecture;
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
    out(name) = intern(current.kernels.at(handle)->source->name);
    require(*name != nullptr, cu::result::out_of_memory);
  });
}

cu::result cuFuncGetParamInfo(cu::function handle, size_t index, size_t *offset, size_t *size) {
  return entry([&](context &current) {
    const std::shared_ptr<kernel> code = current.kernels.at(handle);
    require(index < code->parameter_offsets.size());
    out(offset) = code->parameter_offsets[index];
    set_optional(size, code->source->parameters[index].size());
  });
}

cu::result cuFuncSetCacheConfig(cu::function handle, cu::cache_preference preference) {
  return entry([&](context &current) {
    current.kernels.at(handle);
    require(static_cast<unsigned>(preference) <= cu::last_cache_preference);
  });
}
