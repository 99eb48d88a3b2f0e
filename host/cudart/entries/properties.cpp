// What a device says about itself.
#include "cudart/entries/entry.hpp"

#include <algorithm>
#include <array>
#include <utility>

using namespace ptxrt::cudart;

namespace {

/// The runtime API has no name for this attribute.
constexpr int unified_function_pointers = 129;

cudaDeviceProp properties_of(int handle) {
  cudaDeviceProp all = {};
  driver::cuDeviceGetName(all.name, sizeof all.name, handle);
  driver::cuDeviceGetUuid_v2(&all.uuid, handle);
  driver::cuDeviceTotalMem_v2(&all.totalGlobalMem, handle);
  // An attribute that an older driver does not know stays zero.
  const auto read = [&](auto &field, int attribute) {
    if (int value = 0;
        driver::cuDeviceGetAttribute.result_of(&value, attribute, handle) == cudaSuccess) {
      field = value;
    }
  };
  read(all.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  read(all.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  read(all.warpSize, cudaDevAttrWarpSize);
  read(all.memPitch, cudaDevAttrMaxPitch);
  read(all.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  read(all.maxThreadsDim[0], cudaDevAttrMaxBlockDimX);
  read(all.maxThreadsDim[1], cudaDevAttrMaxBlockDimY);
  read(all.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ);
  read(all.maxGridSize[0], cudaDevAttrMaxGridDimX);
  read(all.maxGridSize[1], cudaDevAttrMaxGridDimY);
  read(all.maxGridSize[2], cudaDevAttrMaxGridDimZ);
  read(all.totalConstMem, cudaDevAttrTotalConstantMemory);
  read(all.major, cudaDevAttrComputeCapabilityMajor);
  read(all.minor, cudaDevAttrComputeCapabilityMinor);
  read(all.textureAlignment, cudaDevAttrTextureAlignment);
  read(all.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  read(all.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  read(all.integrated, cudaDevAttrIntegrated);
  read(all.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  read(all.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
  read(all.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth);
  read(all.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth);
  read(all.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight);
  read(all.maxTexture2DMipmap[0], cudaDevAttrMaxTexture2DMipmappedWidth);
  read(all.maxTexture2DMipmap[1], cudaDevAttrMaxTexture2DMipmappedHeight);
  read(all.maxTexture2DLinear[0], cudaDevAttrMaxTexture2DLinearWidth);
  read(all.maxTexture2DLinear[1], cudaDevAttrMaxTexture2DLinearHeight);
  read(all.maxTexture2DLinear[2], cudaDevAttrMaxTexture2DLinearPitch);
  read(all.maxTexture2DGather[0], cudaDevAttrMaxTexture2DGatherWidth);
  read(all.maxTexture2DGather[1], cudaDevAttrMaxTexture2DGatherHeight);
  read(all.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth);
  read(all.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight);
  read(all.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth);
  read(all.maxTexture3DAlt[0], cudaDevAttrMaxTexture3DWidthAlt);
  read(all.maxTexture3DAlt[1], cudaDevAttrMaxTexture3DHeightAlt);
  read(all.maxTexture3DAlt[2], cudaDevAttrMaxTexture3DDepthAlt);
  read(all.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth);
  read(all.maxTexture1DLayered[0], cudaDevAttrMaxTexture1DLayeredWidth);
  read(all.maxTexture1DLayered[1], cudaDevAttrMaxTexture1DLayeredLayers);
  read(all.maxTexture2DLayered[0], cudaDevAttrMaxTexture2DLayeredWidth);
  read(all.maxTexture2DLayered[1], cudaDevAttrMaxTexture2DLayeredHeight);
  read(all.maxTexture2DLayered[2], cudaDevAttrMaxTexture2DLayeredLayers);
  read(all.maxTextureCubemapLayered[0], cudaDevAttrMaxTextureCubemapLayeredWidth);
  read(all.maxTextureCubemapLayered[1], cudaDevAttrMaxTextureCubemapLayeredLayers);
  read(all.maxSurface1D, cudaDevAttrMaxSurface1DWidth);
  read(all.maxSurface2D[0], cudaDevAttrMaxSurface2DWidth);
  read(all.maxSurface2D[1], cudaDevAttrMaxSurface2DHeight);
  read(all.maxSurface3D[0], cudaDevAttrMaxSurface3DWidth);
  read(all.maxSurface3D[1], cudaDevAttrMaxSurface3DHeight);
  read(all.maxSurface3D[2], cudaDevAttrMaxSurface3DDepth);
  read(all.maxSurface1DLayered[0], cudaDevAttrMaxSurface1DLayeredWidth);
  read(all.maxSurface1DLayered[1], cudaDevAttrMaxSurface1DLayeredLayers);
  read(all.maxSurface2DLayered[0], cudaDevAttrMaxSurface2DLayeredWidth);
  read(all.maxSurface2DLayered[1], cudaDevAttrMaxSurface2DLayeredHeight);
  read(all.maxSurface2DLayered[2], cudaDevAttrMaxSurface2DLayeredLayers);
  read(all.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth);
  read(all.maxSurfaceCubemapLayered[0], cudaDevAttrMaxSurfaceCubemapLayeredWidth);
  read(all.maxSurfaceCubemapLayered[1], cudaDevAttrMaxSurfaceCubemapLayeredLayers);
  read(all.surfaceAlignment, cudaDevAttrSurfaceAlignment);
  read(all.concurrentKernels, cudaDevAttrConcurrentKernels);
  read(all.ECCEnabled, cudaDevAttrEccEnabled);
  read(all.pciBusID, cudaDevAttrPciBusId);
  read(all.pciDeviceID, cudaDevAttrPciDeviceId);
  read(all.pciDomainID, cudaDevAttrPciDomainId);
  read(all.tccDriver, cudaDevAttrTccDriver);
  read(all.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  read(all.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  read(all.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  read(all.l2CacheSize, cudaDevAttrL2CacheSize);
  read(all.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
  read(all.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  read(all.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  read(all.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
  read(all.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
  read(all.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  read(all.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  read(all.managedMemory, cudaDevAttrManagedMemory);
  read(all.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
  read(all.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
  read(all.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
  read(all.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
  read(all.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  read(all.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
  read(all.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
  read(all.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  read(all.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  read(all.pageableMemoryAccessUsesHostPageTables,
       cudaDevAttrPageableMemoryAccessUsesHostPageTables);
  read(all.directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
  read(all.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  read(all.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
  read(all.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  read(all.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  read(all.sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported);
  read(all.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported);
  read(all.timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported);
  read(all.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  read(all.gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported);
  read(all.gpuDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAFlushWritesOptions);
  read(all.gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering);
  read(all.memoryPoolSupportedHandleTypes, cudaDevAttrMemoryPoolSupportedHandleTypes);
  read(all.deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported);
  read(all.ipcEventSupported, cudaDevAttrIpcEventSupport);
  read(all.clusterLaunch, cudaDevAttrClusterLaunch);
  read(all.deviceNumaConfig, cudaDevAttrNumaConfig);
  read(all.deviceNumaId, cudaDevAttrNumaId);
  read(all.mpsEnabled, cudaDevAttrMpsEnabled);
  read(all.hostNumaId, cudaDevAttrHostNumaId);
  read(all.gpuPciDeviceID, cudaDevAttrGpuPciDeviceId);
  read(all.gpuPciSubsystemID, cudaDevAttrGpuPciSubsystemId);
  read(all.hostNumaMultinodeIpcSupported, cudaDevAttrHostNumaMultinodeIpcSupported);
  read(all.unifiedFunctionPointers, unified_function_pointers);
  return all;
}

/// How many of the wishes that programs commonly state a device meets.
int wishes_met(const cudaDeviceProp &offered, const cudaDeviceProp &wanted) {
  return static_cast<int>(std::ranges::count(
      std::array{std::string_view(offered.name) == wanted.name,
                 std::pair(offered.major, offered.minor) >= std::pair(wanted.major, wanted.minor),
                 offered.totalGlobalMem >= wanted.totalGlobalMem,
                 offered.multiProcessorCount >= wanted.multiProcessorCount},
      true));
}

} // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return entry([&] { pointee(properties) = properties_of(device_handle(device)); });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return entry([&] { driver::cuDeviceGetAttribute(value, attribute, device_handle(device)); });
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
  return entry([&] { driver::cuDeviceGetPCIBusId(text, size, device_handle(device)); });
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text) {
  return entry([&] {
    int handle = 0;
    driver::cuDeviceGetByPCIBusId(&handle, text);
    require(device_ordinal(handle) >= 0, cudaErrorInvalidDevice);
    pointee(device) = device_ordinal(handle);
  });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return entry([&] {
    const auto best = std::ranges::max_element(devices(), {}, [&](const auto &each) {
      return wishes_met(properties_of(each.handle()), pointee(wanted));
    });
    require(wanted != nullptr);
    pointee(device) = device_ordinal(best->handle());
  });
}
