// Device, pinned and managed memory.
#include "cudart/entries/entry.hpp"

#include <array>

using namespace ptxrt::cudart;

namespace {

/// The runtime answers a size of zero with a null pointer, where the driver fails.
template <class Allocate> cudaError_t allocate(void **address, size_t size, Allocate from_driver) {
  return entry([&](context_state &) {
    pointee(address) = nullptr;
    if (size != 0) {
      from_driver();
    }
  });
}

/// The driver waits for kernels before it frees memory, so this is a sync.
cudaError_t release(driver_function<void *> &in_driver, void *address) {
  return entry([&](context_state &current) {
    if (address != nullptr) {
      order_host_output();
      in_driver(address);
      current.flush();
      flush_other_contexts(current);
    }
  });
}

bool lists_devices(cudaMemRangeAttribute attribute) {
  return attribute == cudaMemRangeAttributePreferredLocation ||
         attribute == cudaMemRangeAttributeAccessedBy ||
         attribute == cudaMemRangeAttributeLastPrefetchLocation;
}

} // namespace

cudaError_t cudaMalloc(void **address, size_t size) {
  return allocate(address, size, [&] { driver::cuMemAlloc_v2(address, size); });
}

cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width, size_t height) {
  constexpr unsigned widest_access = 16;
  return entry([&](context_state &) {
    pointee(address) = nullptr;
    pointee(pitch) = 0;
    if (width != 0 && height != 0) {
      driver::cuMemAllocPitch_v2(address, pitch, width, height, widest_access);
    }
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent) {
  return entry([&] {
    pointee(memory) = {nullptr, 0, extent.width, extent.height};
    size_t rows = 0;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    check(cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, rows));
  });
}

cudaError_t cudaMallocManaged(void **address, size_t size, unsigned flags) {
  return forward_to(driver::cuMemAllocManaged, address, size, flags);
}

cudaError_t cudaFree(void *address) { return release(driver::cuMemFree_v2, address); }

// With unified addressing, all pinned memory is portable and mapped.

cudaError_t cudaHostAlloc(void **address, size_t size, unsigned flags) {
  return allocate(address, size, [&] {
    driver::cuMemHostAlloc(address, size, flags | cudaHostAllocPortable | cudaHostAllocMapped);
  });
}

cudaError_t cudaMallocHost(void **address, size_t size) {
  return cudaHostAlloc(address, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *address) { return release(driver::cuMemFreeHost, address); }

cudaError_t cudaHostRegister(void *address, size_t size, unsigned flags) {
  return forward_to(driver::cuMemHostRegister_v2, address, size,
                    flags | cudaHostRegisterPortable | cudaHostRegisterMapped);
}

cudaError_t cudaHostUnregister(void *address) {
  return forward_to(driver::cuMemHostUnregister, address);
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *address, unsigned flags) {
  return forward_to(driver::cuMemHostGetDevicePointer_v2, on_device, address, flags);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *address) {
  return forward_to(driver::cuMemHostGetFlags, flags, address);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  size_t unwanted = 0;
  return forward_to(driver::cuMemGetInfo_v2, available != nullptr ? available : &unwanted,
                    total != nullptr ? total : &unwanted);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address) {
  using enum driver::pointer_attribute;
  return entry([&](context_state &) {
    cudaPointerAttributes found = {};
    unsigned managed = 0;
    std::array asked = {memory_type, device_ordinal, device_pointer, host_pointer, is_managed};
    std::array<void *, asked.size()> answers = {&found.type, &found.device,
                                                static_cast<void *>(&found.devicePointer),
                                                static_cast<void *>(&found.hostPointer), &managed};
    driver::cuPointerGetAttributes(asked.size(), asked.data(), answers.data(), address);
    if (found.type == cudaMemoryTypeUnregistered) {
      found.device = cudaInvalidDeviceId;
      found.hostPointer = const_cast<void *>(address);
    } else {
      found.type = managed != 0 ? cudaMemoryTypeManaged : found.type;
      found.device = ptxrt::cudart::device_ordinal(found.device);
    }
    pointee(attributes) = found;
  });
}

cudaError_t cudaMemAdvise(const void *address, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  const bool needs_location = advice == cudaMemAdviseSetPreferredLocation ||
                              advice == cudaMemAdviseSetAccessedBy ||
                              advice == cudaMemAdviseUnsetAccessedBy;
  return entry([&](context_state &) {
    driver::cuMemAdvise_v2(address, size, advice,
                           needs_location ? with_device_handle(location) : location);
  });
}

cudaError_t cudaMemPrefetchAsync(const void *address, size_t size, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return entry([&](context_state &) {
    driver::cuMemPrefetchAsync_v2(address, size, with_device_handle(location), flags, stream);
  });
}

cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_size,
                                     cudaMemRangeAttribute attribute, const void *address,
                                     size_t size) {
  return entry([&](context_state &) {
    driver::cuMemRangeGetAttribute(value, value_size, attribute, address, size);
    if (lists_devices(attribute)) {
      for (int &device : std::span(static_cast<int *>(value), value_size / sizeof(int))) {
        device = device < 0 ? device : device_ordinal(device);
      }
    }
  });
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_sizes,
                                      cudaMemRangeAttribute *attributes, size_t count,
                                      const void *address, size_t size) {
  return entry([&] {
    require(values != nullptr && value_sizes != nullptr && attributes != nullptr && count != 0);
    for (size_t at = 0; at < count; ++at) {
      check(cudaMemRangeGetAttribute(values[at], value_sizes[at], attributes[at], address, size));
    }
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *address, size_t size,
                                     unsigned flags) {
  return forward_to(driver::cuStreamAttachMemAsync, stream, address, size, flags);
}
