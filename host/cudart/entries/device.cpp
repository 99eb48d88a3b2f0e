// Choosing, configuring, waiting for and resetting devices.
#include "cudart/entries/entry.hpp"

#include <algorithm>
#include <bit>
#include <utility>

using namespace ptxrt::cudart;

namespace {

void set_flags(int ordinal, unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
  // A primary context always maps host memory, and the driver refuses the flag.
  driver::cuDevicePrimaryCtxSetFlags_v2(device_handle(ordinal), flags & ~cudaDeviceMapHost);
}

/// Whether the limit is a size of ptxrt's runtime, and not of the driver's.
bool is_our_limit(cudaLimit limit) {
  return (limit == cudaLimitMallocHeapSize || limit == cudaLimitPrintfFifoSize) &&
         settings_from_launcher().options.binds_system_calls;
}

bool is_fixed_by_launcher(cudaLimit limit) {
  const launcher_settings &given = settings_from_launcher();
  return (limit == cudaLimitMallocHeapSize && given.fixes_heap_size) ||
         (limit == cudaLimitPrintfFifoSize && given.fixes_buffer_size) ||
         (limit == cudaLimitStackSize && given.fixes_stack_size);
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) {
  return entry([&] {
    pointee(count) = 0;
    *count = static_cast<int>(devices().size());
  });
}

cudaError_t cudaGetDevice(int *device) {
  return entry([&] { pointee(device) = current_device(); });
}

cudaError_t cudaSetDevice(int device) {
  return entry([&] { set_current_device(device); });
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  return entry([&] {
    require(count >= 0 && std::cmp_less_equal(count, ptxrt::cudart::devices().size()) &&
            (count == 0 || devices != nullptr));
    std::for_each_n(devices, count, device_handle);
    set_default_device(count == 0 ? 0 : devices[0]);
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return entry([&] {
    require((flags & ~cudaInitDeviceFlagsAreValid) == 0);
    if (flags != 0) {
      set_flags(device, device_flags);
    }
    primary_context(device);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return entry([&] {
    set_flags(current_device(), flags);
    current_context();
  });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return entry([&] {
    require(flags != nullptr);
    if (is_in_own_context()) {
      driver::cuCtxGetFlags(flags);
      return;
    }
    int is_active = 0;
    driver::cuDevicePrimaryCtxGetState(device_handle(current_device()), flags, &is_active);
    *flags |= cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return entry([](context_state &current) {
    current.synchronize();
    flush_other_contexts(current);
  });
}

cudaError_t cudaDeviceReset() {
  return entry([] {
    reset_current_device();
    last_error = cudaSuccess;
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return entry([&](context_state &current) {
    if (!is_our_limit(limit)) {
      driver::cuCtxGetLimit(value, limit);
      return;
    }
    const ptxrt::options &settings = current.runtime().settings();
    pointee(value) = limit == cudaLimitMallocHeapSize ? settings.heap_size : settings.buffer_size;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  using namespace ptxrt::loader;
  return entry([&](context_state &current) {
    if (is_fixed_by_launcher(limit)) {
      return;
    }
    if (!is_our_limit(limit)) {
      ptxrt::cudart::driver::cuCtxSetLimit(limit, value);
    } else if (limit == cudaLimitMallocHeapSize) {
      require(value <= ptxrt::abi::max_heap_size, cudaErrorMemoryAllocation);
      require(current.runtime().resize_heap(std::max(value, min_heap_size)));
    } else {
      // No size loses output, so any request can be met.
      require(current.runtime().resize_ring(std::clamp(value, min_ring_size, max_ring_size)));
    }
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return forward_to(driver::cuCtxGetCacheConfig, config);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return forward_to(driver::cuCtxSetCacheConfig, config);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return forward_to(driver::cuCtxGetSharedMemConfig, config);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return forward_to(driver::cuCtxSetSharedMemConfig, config);
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return forward_to(driver::cuCtxResetPersistingL2Cache);
}

cudaError_t cudaProfilerStart() { return forward_to(driver::cuProfilerStart); }

cudaError_t cudaProfilerStop() { return forward_to(driver::cuProfilerStop); }

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer) {
  return entry([&] {
    driver::cuDeviceCanAccessPeer(can_access, device_handle(device), device_handle(peer));
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return entry([&] {
    driver::cuDeviceGetP2PAttribute(value, attribute, device_handle(device), device_handle(peer));
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return entry([&](context_state &current) {
    require(flags == 0);
    require(peer != current.ordinal(), cudaErrorInvalidDevice);
    driver::cuCtxEnablePeerAccess(primary_context(peer).handle(), flags);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return entry(
      [&](context_state &) { driver::cuCtxDisablePeerAccess(primary_context(peer).handle()); });
}
