// Every form of launch, and the occupancy of clusters, which takes a launch's configuration.
//
// `kernel<<<grid, block>>>(arguments)` pushes its configuration, evaluates the arguments, and calls
// the kernel's host function. That pops the configuration, and launches its own address.
#include "cudart/entries/entry.hpp"

#include <algorithm>
#include <array>
#include <utility>

using namespace ptxrt::cudart;

namespace {

/// The arguments of one launch may make another, so this is a stack. An argument that throws leaves
/// its entry behind, so the stack wraps around.
struct configuration_stack {
  std::array<cudaLaunchConfig_t, 16> entries = {};
  size_t depth = 0;
};
constinit thread_local configuration_stack pushed;

driver::launch_config for_driver(const cudaLaunchConfig_t &config) {
  // The driver refuses the largest size too.
  const auto shared = static_cast<unsigned>(std::min<size_t>(config.dynamicSmemBytes, UINT32_MAX));
  return {config.gridDim, config.blockDim, shared, config.stream, config.attrs, config.numAttrs};
}

bool fits_device(const cudaLaunchConfig_t &config, const ptxrt::loader::device &target) {
  using enum ptxrt::cu::device_attribute;
  const auto fits = [&](uint64_t size, ptxrt::cu::device_attribute limit) {
    return size != 0 && size <= target.attribute(limit);
  };
  const dim3 grid = config.gridDim;
  const dim3 block = config.blockDim;
  return fits(grid.x, max_grid_x) && fits(grid.y, max_grid_y) && fits(grid.z, max_grid_z) &&
         fits(block.x, max_block_x) && fits(block.y, max_block_y) && fits(block.z, max_block_z) &&
         fits(uint64_t{block.x} * block.y * block.z, max_block_threads);
}

/// Many programs never check a launch, so this says why the driver has refused one. Only a refused
/// launch pays for the checks.
cudaError_t explain_refusal(context_state &current, const ptxrt::loader::kernel &function,
                            const cudaLaunchConfig_t &config, cudaError_t code) {
  // The driver's text says what it does not support, and only until its next failure.
  const std::string reason =
      code == cudaErrorNotSupported
          ? current.runtime().context().api().describe(ptxrt::cu::result::not_supported)
          : fmt::format("{} ({})", cudaGetErrorString(code), cudaGetErrorName(code));
  check(current.diagnose());
  const dim3 grid = config.gridDim;
  const dim3 block = config.blockDim;
  try {
    function.check(
        {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, for_driver(config).shared});
  } catch (const ptxrt::error &problem) {
    report_problem(problem);
    return fits_device(config, devices()[current.ordinal()]) ? code : cudaErrorInvalidConfiguration;
  }
  int allowed = 0;
  driver::cuFuncGetAttribute(&allowed, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             function.handle());
  const std::string message = fmt::format(
      "cannot launch kernel '{}': {}", function.name(),
      std::cmp_greater(config.dynamicSmemBytes, allowed)
          ? fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}; raise "
                        "its cudaFuncAttributeMaxDynamicSharedMemorySize",
                        config.dynamicSmemBytes, allowed)
          : reason);
  if (code == cudaErrorNotSupported || code == cudaErrorInvalidPtx) {
    report_unrunnable(message);
  } else {
    report_problem(std::runtime_error(message));
  }
  return code;
}

} // namespace

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  return entry([&](context_state &current) {
    const driver::launch_config request = for_driver(pointee(config));
    loaded_kernel &found = current.find_kernel(kernel);
    current.prepare_launch(found, config->stream);
    order_host_output();
    if (const cudaError_t code = driver::cuLaunchKernelEx.result_of(
            &request, found.function.handle(), arguments, nullptr);
        code != cudaSuccess) {
      throw api_error{explain_refusal(current, found.function, *config, code)};
    }
    current.runtime().running().add(found.function.name());
    if (has_finished_at_exit()) {
      current.synchronize();
    }
  });
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
  const cudaLaunchConfig_t config = {grid, block, shared, stream, nullptr, 0};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
  cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative,
                                     .val = {.cooperative = 1}};
  const cudaLaunchConfig_t config = {grid, block, shared, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  pushed.entries[pushed.depth++ % pushed.entries.size()] = {grid, block, shared, stream};
  return 0;
}

PTXRT_CUDART_API cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                                        cudaStream_t *stream) {
  return entry([&] {
    // clang's code launches even after an error, so the grid must be one that no device takes.
    *grid = 0;
    require(pushed.depth != 0, cudaErrorMissingConfiguration);
    const cudaLaunchConfig_t &top = pushed.entries[--pushed.depth % pushed.entries.size()];
    *grid = top.gridDim;
    *block = top.blockDim;
    *shared = top.dynamicSmemBytes;
    *stream = top.stream;
  });
}

// A `cudaKernel_t` must serve every device, as the address of the kernel's host function does.

cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  return entry([&] {
    require(registry::get().find(kernel, symbol_kind::kernel).has_value(),
            cudaErrorInvalidDeviceFunction);
    pointee(handle) = static_cast<cudaKernel_t>(const_cast<void *>(kernel));
  });
}

/// nvcc's code calls this only once, perhaps before the kernel is registered, so it cannot fail.
PTXRT_CUDART_API cudaError_t __cudaGetKernel(const void **handle, const void *kernel) {
  *handle = kernel;
  return cudaSuccess;
}

PTXRT_CUDART_API cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block,
                                                void **arguments, size_t shared,
                                                cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                           const cudaLaunchConfig_t *config) {
  return entry([&](context_state &current) {
    const driver::launch_config request = for_driver(pointee(config));
    driver::cuOccupancyMaxActiveClusters(clusters, current.find_kernel(kernel).function.handle(),
                                         &request);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *kernel,
                                                 const cudaLaunchConfig_t *config) {
  return entry([&](context_state &current) {
    const driver::launch_config request = for_driver(pointee(config));
    driver::cuOccupancyMaxPotentialClusterSize(
        blocks, current.find_kernel(kernel).function.handle(), &request);
  });
}
