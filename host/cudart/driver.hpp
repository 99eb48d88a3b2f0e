// The devices that the program sees, and the functions of their driver that this library calls.
//
// The two APIs give the same numbers to their errors, flags and attributes, and share their handles
// and most layouts. So the functions are declared with the runtime's types. A test compares them
// with the toolkit's cuda.h.
#pragma once

#include "cudart/api_error.hpp"
#include "loader/driver/device.hpp"

#include <atomic>

namespace ptxrt::cudart {

/// In the order of their ordinals. The first call starts the driver. Throws if there is no device.
const std::vector<loader::device> &devices();

/// The driver's handle for a device. It differs from the ordinal if the program sees only some.
int device_handle(int ordinal);
/// The reverse, or `cudaInvalidDeviceId`.
int device_ordinal(int handle);
cudaMemLocation with_device_handle(cudaMemLocation location);

/// Throws if the driver lacks it.
void *find_driver_function(const char *symbol);

/// Each is looked up at its first call, so that an older driver serves all that it can.
template <class... Parameters> class driver_function {
public:
  explicit constexpr driver_function(const char *symbol) noexcept : symbol_(symbol) {}

  [[nodiscard]] cudaError_t result_of(Parameters... arguments) {
    void *address = address_.load(std::memory_order_acquire);
    if (address == nullptr) {
      address = find_driver_function(symbol_);
      address_.store(address, std::memory_order_release);
    }
    return reinterpret_cast<cudaError_t (*)(Parameters...)>(address)(arguments...);
  }

  /// Throws unless it succeeds.
  void operator()(Parameters... arguments) { check(result_of(arguments...)); }

private:
  const char *symbol_;
  std::atomic<void *> address_ = nullptr;
};

namespace driver {

/// One side of a `copy_3d`. Widths and `x` are in bytes.
struct copy_side {
  size_t x = 0;
  size_t y = 0;
  size_t z = 0;
  size_t level = 0;
  unsigned memory_type = 4; ///< Unified: the driver tells the kind of memory from the address.
  const void *host = nullptr;
  const void *address = nullptr;
  void *array = nullptr;
  cu::context owner = nullptr; ///< Only for a copy between devices.
  size_t pitch = 0;
  size_t height = 0;
};

/// CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER.
struct copy_3d {
  copy_side from;
  copy_side to;
  cudaExtent extent;
};

/// CUlaunchConfig.
struct launch_config {
  ::dim3 grid;
  ::dim3 block;
  unsigned shared;
  cudaStream_t stream;
  cudaLaunchAttribute *attributes;
  unsigned attribute_count;
};

// NOLINTBEGIN(performance-enum-size): the ABI fixes the size
enum class pointer_attribute : int {
  memory_type = 2,
  device_pointer = 3,
  host_pointer = 4,
  is_managed = 8,
  device_ordinal = 9
};
// NOLINTEND(performance-enum-size)

// clang-format off
#define PTXRT_FUNCTION(name, ...) inline constinit driver_function<__VA_ARGS__> name(#name)
PTXRT_FUNCTION(cuDriverGetVersion, int *);
PTXRT_FUNCTION(cuGetProcAddress_v2, const char *, void **, int, unsigned long long, cudaDriverEntryPointQueryResult *);
PTXRT_FUNCTION(cuProfilerStart);
PTXRT_FUNCTION(cuProfilerStop);

PTXRT_FUNCTION(cuDeviceGetAttribute, int *, int, int);
PTXRT_FUNCTION(cuDeviceGetName, char *, int, int);
PTXRT_FUNCTION(cuDeviceGetUuid_v2, cudaUUID_t *, int);
PTXRT_FUNCTION(cuDeviceTotalMem_v2, size_t *, int);
PTXRT_FUNCTION(cuDeviceGetPCIBusId, char *, int, int);
PTXRT_FUNCTION(cuDeviceGetByPCIBusId, int *, const char *);
PTXRT_FUNCTION(cuDeviceCanAccessPeer, int *, int, int);
PTXRT_FUNCTION(cuDeviceGetP2PAttribute, int *, cudaDeviceP2PAttr, int, int);
PTXRT_FUNCTION(cuDevicePrimaryCtxRetain, cu::context *, int);
PTXRT_FUNCTION(cuDevicePrimaryCtxRelease_v2, int);
PTXRT_FUNCTION(cuDevicePrimaryCtxReset_v2, int);
PTXRT_FUNCTION(cuDevicePrimaryCtxGetState, int, unsigned *, int *);
PTXRT_FUNCTION(cuDevicePrimaryCtxSetFlags_v2, int, unsigned);

PTXRT_FUNCTION(cuCtxGetCurrent, cu::context *);
PTXRT_FUNCTION(cuCtxSetCurrent, cu::context);
PTXRT_FUNCTION(cuCtxGetDevice, int *);
PTXRT_FUNCTION(cuCtxGetFlags, unsigned *);
PTXRT_FUNCTION(cuCtxGetLimit, size_t *, cudaLimit);
PTXRT_FUNCTION(cuCtxSetLimit, cudaLimit, size_t);
PTXRT_FUNCTION(cuCtxGetCacheConfig, cudaFuncCache *);
PTXRT_FUNCTION(cuCtxSetCacheConfig, cudaFuncCache);
PTXRT_FUNCTION(cuCtxGetSharedMemConfig, cudaSharedMemConfig *);
PTXRT_FUNCTION(cuCtxSetSharedMemConfig, cudaSharedMemConfig);
PTXRT_FUNCTION(cuCtxGetStreamPriorityRange, int *, int *);
PTXRT_FUNCTION(cuCtxResetPersistingL2Cache);
PTXRT_FUNCTION(cuCtxEnablePeerAccess, cu::context, unsigned);
PTXRT_FUNCTION(cuCtxDisablePeerAccess, cu::context);

PTXRT_FUNCTION(cuMemAlloc_v2, void **, size_t);
PTXRT_FUNCTION(cuMemAllocPitch_v2, void **, size_t *, size_t, size_t, unsigned);
PTXRT_FUNCTION(cuMemAllocManaged, void **, size_t, unsigned);
PTXRT_FUNCTION(cuMemFree_v2, void *);
PTXRT_FUNCTION(cuMemHostAlloc, void **, size_t, unsigned);
PTXRT_FUNCTION(cuMemFreeHost, void *);
PTXRT_FUNCTION(cuMemHostRegister_v2, void *, size_t, unsigned);
PTXRT_FUNCTION(cuMemHostUnregister, void *);
PTXRT_FUNCTION(cuMemHostGetDevicePointer_v2, void **, void *, unsigned);
PTXRT_FUNCTION(cuMemHostGetFlags, unsigned *, void *);
PTXRT_FUNCTION(cuMemGetInfo_v2, size_t *, size_t *);
PTXRT_FUNCTION(cuPointerGetAttribute, void *, pointer_attribute, const void *);
PTXRT_FUNCTION(cuPointerGetAttributes, unsigned, pointer_attribute *, void **, const void *);
PTXRT_FUNCTION(cuMemAdvise_v2, const void *, size_t, cudaMemoryAdvise, cudaMemLocation);
PTXRT_FUNCTION(cuMemPrefetchAsync_v2, const void *, size_t, cudaMemLocation, unsigned, cudaStream_t);
PTXRT_FUNCTION(cuMemRangeGetAttribute, void *, size_t, cudaMemRangeAttribute, const void *, size_t);
PTXRT_FUNCTION(cuStreamAttachMemAsync, cudaStream_t, void *, size_t, unsigned);

PTXRT_FUNCTION(cuMemAllocAsync, void **, size_t, cudaStream_t);
PTXRT_FUNCTION(cuMemAllocFromPoolAsync, void **, size_t, cudaMemPool_t, cudaStream_t);
PTXRT_FUNCTION(cuMemFreeAsync, void *, cudaStream_t);
PTXRT_FUNCTION(cuDeviceGetDefaultMemPool, cudaMemPool_t *, int);
PTXRT_FUNCTION(cuDeviceGetMemPool, cudaMemPool_t *, int);
PTXRT_FUNCTION(cuDeviceSetMemPool, int, cudaMemPool_t);
PTXRT_FUNCTION(cuMemPoolCreate, cudaMemPool_t *, const cudaMemPoolProps *);
PTXRT_FUNCTION(cuMemPoolDestroy, cudaMemPool_t);
PTXRT_FUNCTION(cuMemPoolTrimTo, cudaMemPool_t, size_t);
PTXRT_FUNCTION(cuMemPoolGetAttribute, cudaMemPool_t, cudaMemPoolAttr, void *);
PTXRT_FUNCTION(cuMemPoolSetAttribute, cudaMemPool_t, cudaMemPoolAttr, void *);
PTXRT_FUNCTION(cuMemPoolGetAccess, cudaMemAccessFlags *, cudaMemPool_t, cudaMemLocation *);
PTXRT_FUNCTION(cuMemPoolSetAccess, cudaMemPool_t, const cudaMemAccessDesc *, size_t);

PTXRT_FUNCTION(cuMemcpy, void *, const void *, size_t);
PTXRT_FUNCTION(cuMemcpyAsync, void *, const void *, size_t, cudaStream_t);
PTXRT_FUNCTION(cuMemcpyPeer, void *, cu::context, const void *, cu::context, size_t);
PTXRT_FUNCTION(cuMemcpyPeerAsync, void *, cu::context, const void *, cu::context, size_t, cudaStream_t);
PTXRT_FUNCTION(cuMemcpy3D_v2, const copy_3d *);
PTXRT_FUNCTION(cuMemcpy3DAsync_v2, const copy_3d *, cudaStream_t);
PTXRT_FUNCTION(cuMemcpy3DPeer, const copy_3d *);
PTXRT_FUNCTION(cuMemcpy3DPeerAsync, const copy_3d *, cudaStream_t);
PTXRT_FUNCTION(cuMemsetD8_v2, void *, unsigned char, size_t);
PTXRT_FUNCTION(cuMemsetD8Async, void *, unsigned char, size_t, cudaStream_t);
PTXRT_FUNCTION(cuMemsetD2D8_v2, void *, size_t, unsigned char, size_t, size_t);
PTXRT_FUNCTION(cuMemsetD2D8Async, void *, size_t, unsigned char, size_t, size_t, cudaStream_t);

PTXRT_FUNCTION(cuStreamCreateWithPriority, cudaStream_t *, unsigned, int);
PTXRT_FUNCTION(cuStreamDestroy_v2, cudaStream_t);
PTXRT_FUNCTION(cuStreamGetFlags, cudaStream_t, unsigned *);
PTXRT_FUNCTION(cuStreamGetPriority, cudaStream_t, int *);
PTXRT_FUNCTION(cuStreamGetId, cudaStream_t, unsigned long long *);
PTXRT_FUNCTION(cuStreamGetDevice, cudaStream_t, int *);
PTXRT_FUNCTION(cuStreamGetAttribute, cudaStream_t, cudaStreamAttrID, cudaStreamAttrValue *);
PTXRT_FUNCTION(cuStreamSetAttribute, cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *);
PTXRT_FUNCTION(cuStreamCopyAttributes, cudaStream_t, cudaStream_t);
PTXRT_FUNCTION(cuStreamIsCapturing, cudaStream_t, cudaStreamCaptureStatus *);
PTXRT_FUNCTION(cuThreadExchangeStreamCaptureMode, cudaStreamCaptureMode *);
PTXRT_FUNCTION(cuStreamQuery, cudaStream_t);
PTXRT_FUNCTION(cuStreamSynchronize, cudaStream_t);
PTXRT_FUNCTION(cuStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned);
PTXRT_FUNCTION(cuStreamAddCallback, cudaStream_t, cudaStreamCallback_t, void *, unsigned);
PTXRT_FUNCTION(cuLaunchHostFunc, cudaStream_t, cudaHostFn_t, void *);

PTXRT_FUNCTION(cuEventCreate, cudaEvent_t *, unsigned);
PTXRT_FUNCTION(cuEventDestroy_v2, cudaEvent_t);
PTXRT_FUNCTION(cuEventRecordWithFlags, cudaEvent_t, cudaStream_t, unsigned);
PTXRT_FUNCTION(cuEventQuery, cudaEvent_t);
PTXRT_FUNCTION(cuEventSynchronize, cudaEvent_t);
PTXRT_FUNCTION(cuEventElapsedTime, float *, cudaEvent_t, cudaEvent_t);

PTXRT_FUNCTION(cuLaunchKernelEx, const launch_config *, cu::function, void **, void **);
PTXRT_FUNCTION(cuFuncGetAttribute, int *, int, cu::function);
PTXRT_FUNCTION(cuFuncSetAttribute, cu::function, cudaFuncAttribute, int);
PTXRT_FUNCTION(cuFuncGetParamInfo, cu::function, size_t, size_t *, size_t *);
PTXRT_FUNCTION(cuFuncSetCacheConfig, cu::function, cudaFuncCache);
PTXRT_FUNCTION(cuFuncSetSharedMemConfig, cu::function, cudaSharedMemConfig);
PTXRT_FUNCTION(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *, cu::function, int, size_t, unsigned);
PTXRT_FUNCTION(cuOccupancyAvailableDynamicSMemPerBlock, size_t *, cu::function, int, int);
PTXRT_FUNCTION(cuOccupancyMaxActiveClusters, int *, cu::function, const launch_config *);
PTXRT_FUNCTION(cuOccupancyMaxPotentialClusterSize, int *, cu::function, const launch_config *);
#undef PTXRT_FUNCTION
// clang-format on

} // namespace driver
} // namespace ptxrt::cudart
