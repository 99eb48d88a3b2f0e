// Stream-ordered memory, and the pools that it comes from.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

cudaError_t cudaMallocAsync(void **address, size_t size, cudaStream_t stream) {
  return entry([&](context_state &) {
    pointee(address) = nullptr;
    if (size != 0) {
      driver::cuMemAllocAsync(address, size, stream);
    }
  });
}

cudaError_t cudaMallocFromPoolAsync(void **address, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return entry([&](context_state &) {
    pointee(address) = nullptr;
    if (size != 0) {
      driver::cuMemAllocFromPoolAsync(address, size, pool, stream);
    }
  });
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream) {
  return entry([&](context_state &) {
    if (address != nullptr) {
      driver::cuMemFreeAsync(address, stream);
    }
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return entry([&] { driver::cuDeviceGetDefaultMemPool(pool, device_handle(device)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return entry([&] { driver::cuDeviceGetMemPool(pool, device_handle(device)); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return entry([&] { driver::cuDeviceSetMemPool(device_handle(device), pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return entry([&](context_state &) {
    cudaMemPoolProps for_driver = pointee(properties);
    for_driver.location = with_device_handle(for_driver.location);
    driver::cuMemPoolCreate(pool, &for_driver);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return forward_to(driver::cuMemPoolDestroy, pool);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept) {
  return forward_to(driver::cuMemPoolTrimTo, pool, kept);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return forward_to(driver::cuMemPoolGetAttribute, pool, attribute, value);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return forward_to(driver::cuMemPoolSetAttribute, pool, attribute, value);
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return entry([&](context_state &) {
    cudaMemLocation for_driver = with_device_handle(pointee(location));
    driver::cuMemPoolGetAccess(flags, pool, &for_driver);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *access,
                                 size_t count) {
  return entry([&](context_state &) {
    require(access != nullptr || count == 0);
    std::vector for_driver(access, access + count);
    for (cudaMemAccessDesc &each : for_driver) {
      each.location = with_device_handle(each.location);
    }
    driver::cuMemPoolSetAccess(pool, for_driver.data(), count);
  });
}
