// Entry points that describe and configure a kernel: a context's CUfunction, or a library's
// CUkernel.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/library.hpp"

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

void set_attribute(kernel &code, cu::function_attribute which, int value) {
  if (number_of(which) == cu::function_carveout) {
    require(value >= -1 && value <= 100);
    code.carveout = value;
  } else if (is_about_clusters(which)) {
    require(number_of(which) != cu::first_cluster_attribute && value >= 0);
    require(value == 0, cu::result::not_supported);
  } else {
    require(which == cu::function_attribute::max_dynamic_shared && value >= 0 &&
            code.shared.static_size + static_cast<size_t>(value) <= limits::shared);
    code.max_dynamic_shared = value;
  }
  code.attributes_set |= 1U << number_of(which);
}

void return_name(const kernel &code, const char **name) {
  out(name) = intern(code.source->name);
  require(*name != nullptr, cu::result::out_of_memory);
}

void return_parameter(const kernel &code, size_t index, size_t *offset, size_t *size) {
  require(index < code.parameter_offsets.size());
  out(offset) = code.parameter_offsets[index];
  set_optional(size, code.source->parameters[index].size());
}

} // namespace

cu::result cuFuncGetAttribute(int *value, cu::function_attribute which, cu::function handle) {
  return entry([&](context &current) {
    const std::shared_ptr<kernel> code = find_function(current, handle);
    const std::scoped_lock lock(current.mutex);
    out(value) = static_cast<int>(attribute_value(*code, which));
  });
}

cu::result cuFuncSetAttribute(cu::function handle, cu::function_attribute which, int value) {
  return entry([&](context &current) {
    const std::shared_ptr<kernel> code = find_function(current, handle);
    const std::scoped_lock lock(current.mutex);
    set_attribute(*code, which, value);
  });
}

cu::result cuFuncGetName(const char **name, cu::function handle) {
  return entry([&](context &current) {
    require(handle != nullptr);
    return_name(*current.kernels.at(handle), name);
  });
}

cu::result cuFuncGetParamInfo(cu::function handle, size_t index, size_t *offset, size_t *size) {
  return entry([&](context &current) {
    return_parameter(*current.kernels.at(handle), index, offset, size);
  });
}

cu::result cuFuncSetCacheConfig(cu::function handle, cu::cache_preference preference) {
  return entry([&](context &current) {
    find_function(current, handle);
    require(static_cast<unsigned>(preference) <= cu::last_cache_preference);
  });
}

cu::result cuFuncSetSharedMemConfig(cu::function handle, cu::bank_size size) {
  return entry([&](context &current) {
    current.kernels.at(handle);
    require(size <= cu::bank_size{cu::last_bank_size});
  });
}

/// PyCUDA calls it before each cuLaunchKernel. Only cuLaunch and cuLaunchGrid would use the shape.
cu::result cuFuncSetBlockShape(cu::function handle, int x, int y, int z) {
  return entry([&](context &current) {
    current.kernels.at(handle);
    require(x > 0 && y > 0 && z > 0);
  });
}

cu::result cuFuncGetModule(cu::module *owner, cu::function handle) {
  return entry([&](context &current) {
    out(owner) = current.modules.handle_of(current.kernels.at(handle)->owner);
  });
}

/// Every function loads with its module.
cu::result cuFuncIsLoaded(cu::loading_state *state, cu::function handle) {
  return entry([&](context &current) {
    current.kernels.at(handle);
    out(state) = cu::loading_state{cu::function_is_loaded};
  });
}

cu::result cuFuncLoad(cu::function handle) {
  return entry([&](context &current) { current.kernels.at(handle); });
}

cu::result cuKernelGetAttribute(int *value, cu::function_attribute which, cu::kernel handle,
                                int device) {
  return device_entry(device, [&] {
    const std::shared_ptr<library_kernel> code = library_kernel::at(handle);
    out(value) = static_cast<int>(
        attribute_value(code->owner->attributes_on(device, code->original), which));
  });
}

cu::result cuKernelSetAttribute(cu::function_attribute which, int value, cu::kernel handle,
                                int device) {
  return device_entry(device, [&] {
    const std::shared_ptr<library_kernel> code = library_kernel::at(handle);
    code->owner->configure(device, code->original,
                           [&](kernel &settings) { set_attribute(settings, which, value); });
  });
}

cu::result cuKernelSetCacheConfig(cu::kernel handle, cu::cache_preference preference, int device) {
  return device_entry(device, [&] {
    library_kernel::at(handle);
    require(static_cast<unsigned>(preference) <= cu::last_cache_preference);
  });
}

cu::result cuKernelGetName(const char **name, cu::kernel handle) {
  return entry([&] { return_name(library_kernel::at(handle)->original, name); });
}

cu::result cuKernelGetParamInfo(cu::kernel handle, size_t index, size_t *offset, size_t *size) {
  return entry(
      [&] { return_parameter(library_kernel::at(handle)->original, index, offset, size); });
}
