// The attributes and the occupancy of kernels.
#include "cudart/entries/entry.hpp"

#include <tuple>

using namespace ptxrt::cudart;

namespace {

template <class Body> cudaError_t kernel_entry(const void *kernel, Body body) {
  return entry(
      [&](context_state &current) { body(current.find_kernel(kernel).function.handle()); });
}

cudaFuncAttributes attributes_of(ptxrt::cu::function function) {
  cudaFuncAttributes all = {};
  int attribute = 0;
  const auto read_next = [&](auto &field) {
    int value = 0;
    driver::cuFuncGetAttribute(&value, attribute++, function);
    field = value;
  };
  // The driver numbers them in this order, from zero.
  std::apply([&](auto &...fields) { (read_next(fields), ...); },
             std::tie(all.maxThreadsPerBlock, all.sharedSizeBytes, all.constSizeBytes,
                      all.localSizeBytes, all.numRegs, all.ptxVersion, all.binaryVersion,
                      all.cacheModeCA, all.maxDynamicSharedSizeBytes, all.preferredShmemCarveout,
                      all.clusterDimMustBeSet, all.requiredClusterWidth, all.requiredClusterHeight,
                      all.requiredClusterDepth, all.nonPortableClusterSizeAllowed,
                      all.clusterSchedulingPolicyPreference));
  return all;
}

} // namespace

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
  return entry([&](context_state &current) {
    loaded_kernel &found = current.find_kernel(kernel);
    current.prepare_launch(found, std::nullopt);
    pointee(function) = reinterpret_cast<cudaFunction_t>(found.function.handle());
  });
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel) {
  return entry([&] {
    const std::optional<symbol> found = registry::get().find(kernel, symbol_kind::kernel);
    if (!found) {
      throw api_error{cudaErrorInvalidDeviceFunction};
    }
    pointee(name) = found->name;
  });
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size) {
  return kernel_entry(
      kernel, [&](auto function) { driver::cuFuncGetParamInfo(function, index, offset, size); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  return kernel_entry(kernel,
                      [&](auto function) { pointee(attributes) = attributes_of(function); });
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  return kernel_entry(
      kernel, [&](auto function) { driver::cuFuncSetAttribute(function, attribute, value); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device) {
  return entry([&] {
    context_state &target = primary_context(device);
    const auto current = target.runtime().context().enter();
    driver::cuFuncSetAttribute(target.find_kernel(kernel).function.handle(), attribute, value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config) {
  return kernel_entry(kernel,
                      [&](auto function) { driver::cuFuncSetCacheConfig(function, config); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config) {
  return kernel_entry(kernel,
                      [&](auto function) { driver::cuFuncSetSharedMemConfig(function, config); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared,
                                                                   unsigned flags) {
  return kernel_entry(kernel, [&](auto function) {
    driver::cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared,
                                                                 flags);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared,
                                                                cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, const void *kernel,
                                                      int blocks, int threads) {
  return kernel_entry(kernel, [&](auto function) {
    driver::cuOccupancyAvailableDynamicSMemPerBlock(shared, function, blocks, threads);
  });
}
