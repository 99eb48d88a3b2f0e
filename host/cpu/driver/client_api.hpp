// What the CPU device implements of the CUDA driver API beyond driver_api.hpp. The loader uses none
// of it. A unit test compares it with the toolkit's cuda.h.
#pragma once

#include "driver_api.hpp"

namespace ptxrt::cu {

// X(ours, NVIDIA's, value)
#define PTXRT_CLIENT_CONSTANTS(X)                                                                  \
  X(context_scheduling_flags, CU_CTX_SCHED_MASK, 0x07)                                             \
  X(context_flags, CU_CTX_FLAGS_MASK, 0xFF)                                                        \
  X(context_syncs_memory, CU_CTX_SYNC_MEMOPS, 0x80)                                                \
  X(fetch_granularity_limit, CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 5)                                 \
  X(persisting_cache_limit, CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 6)                                  \
  X(limit_end, CU_LIMIT_MAX, 10)                                                                   \
  X(host_register_portable, CU_MEMHOSTREGISTER_PORTABLE, 1)                                        \
  X(host_register_io_memory, CU_MEMHOSTREGISTER_IOMEMORY, 4)                                       \
  X(host_register_read_only, CU_MEMHOSTREGISTER_READ_ONLY, 8)                                      \
  X(host_alloc_portable, CU_MEMHOSTALLOC_PORTABLE, 1)                                              \
  X(host_alloc_device_map, CU_MEMHOSTALLOC_DEVICEMAP, 2)                                           \
  X(host_alloc_write_combined, CU_MEMHOSTALLOC_WRITECOMBINED, 4)                                   \
  X(host_memory_type, CU_MEMORYTYPE_HOST, 1)                                                       \
  X(device_memory_type, CU_MEMORYTYPE_DEVICE, 2)                                                   \
  X(array_memory_type, CU_MEMORYTYPE_ARRAY, 3)                                                     \
  X(unified_memory_type, CU_MEMORYTYPE_UNIFIED, 4)                                                 \
  X(pointer_memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                      \
  X(pointer_on_device, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                                     \
  X(pointer_on_host, CU_POINTER_ATTRIBUTE_HOST_POINTER, 4)                                         \
  X(pointer_is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                                        \
  X(pointer_device_ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                                \
  X(pointer_range_start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                                \
  X(pointer_range_size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                                       \
  X(pointer_syncs_memory, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, 6)                                     \
  X(pointer_is_ipc_capable, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, 10)                   \
  X(pointer_is_mapped, CU_POINTER_ATTRIBUTE_MAPPED, 13)                                            \
  X(pointer_pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, 17)                                         \
  X(last_pointer_attribute, CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE, 21)                     \
  X(function_constant_bytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, 2)                                \
  X(function_local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                   \
  X(function_registers, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                             \
  X(function_ptx_target, CU_FUNC_ATTRIBUTE_PTX_VERSION, 5)                                         \
  X(function_binary_target, CU_FUNC_ATTRIBUTE_BINARY_VERSION, 6)                                   \
  X(function_caches_in_l1, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA, 7)                                     \
  X(function_carveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 9)                      \
  X(first_cluster_attribute, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET, 10)                       \
  X(last_cluster_attribute, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 15)            \
  X(last_cache_preference, CU_FUNC_CACHE_PREFER_EQUAL, 3)                                          \
  X(occupancy_without_caching_override, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, 1)                  \
  X(eager_loading, CU_MODULE_EAGER_LOADING, 1)                                                     \
  X(jit_info_log, CU_JIT_INFO_LOG_BUFFER, 3)                                                       \
  X(jit_info_log_size, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 4)                                       \
  X(jit_threads_per_block, CU_JIT_THREADS_PER_BLOCK, 1)                                            \
  X(jit_wall_time, CU_JIT_WALL_TIME, 2)                                                            \
  X(jit_optimisation, CU_JIT_OPTIMIZATION_LEVEL, 7)                                                \
  X(jit_target_from_context, CU_JIT_TARGET_FROM_CUCONTEXT, 8)                                      \
  X(jit_target, CU_JIT_TARGET, 9)                                                                  \
  X(jit_fallback, CU_JIT_FALLBACK_STRATEGY, 10)                                                    \
  X(jit_symbol_count, CU_JIT_GLOBAL_SYMBOL_COUNT, 19)                                              \
  X(jit_max_block_threads, CU_JIT_MAX_THREADS_PER_BLOCK, 32)                                       \
  X(last_jit_option, CU_JIT_SPLIT_COMPILE, 34)                                                     \
  X(accelerated_target_base, CU_COMPUTE_ACCELERATED_TARGET_BASE, 0x10000)                          \
  X(ptx_input, CU_JIT_INPUT_PTX, 1)                                                                \
  X(fat_binary_input, CU_JIT_INPUT_FATBINARY, 2)                                                   \
  X(last_input_type, CU_JIT_INPUT_NVVM, 5)                                                         \
  X(launch_ignored, CU_LAUNCH_ATTRIBUTE_IGNORE, 0)                                                 \
  X(launch_cooperative, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 2)                                        \
  X(launch_access_policy, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, 1)                             \
  X(launch_sync_policy, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, 3)                             \
  X(automatic_sync_policy, CU_SYNC_POLICY_AUTO, 1)                                                 \
  X(last_sync_policy, CU_SYNC_POLICY_BLOCKING_SYNC, 4)                                             \
  X(launch_cluster_size, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, 4)                                 \
  X(launch_cluster_policy, CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 5)            \
  X(launch_may_start_early, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)              \
  X(launch_sync_domain_map, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP, 9)                            \
  X(launch_sync_domain, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN, 10)                                   \
  X(launch_preferred_cluster_size, CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION, 11)            \
  X(launch_carveout, CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 14)                     \
  X(launch_priority, CU_LAUNCH_ATTRIBUTE_PRIORITY, 8)                                              \
  X(launch_buffer, CU_LAUNCH_PARAM_BUFFER_POINTER, 1)                                              \
  X(launch_buffer_size, CU_LAUNCH_PARAM_BUFFER_SIZE, 2)                                            \
  X(legacy_stream, CU_STREAM_LEGACY, 1)                                                            \
  X(per_thread_stream, CU_STREAM_PER_THREAD, 2)                                                    \
  X(event_blocking_sync, CU_EVENT_BLOCKING_SYNC, 1)                                                \
  X(event_without_timing, CU_EVENT_DISABLE_TIMING, 2)                                              \
  X(event_interprocess, CU_EVENT_INTERPROCESS, 4)                                                  \
  X(attach_global, CU_MEM_ATTACH_GLOBAL, 1)                                                        \
  X(attach_host, CU_MEM_ATTACH_HOST, 2)                                                            \
  X(attach_single, CU_MEM_ATTACH_SINGLE, 4)                                                        \
  X(device_location, CU_MEM_LOCATION_TYPE_DEVICE, 1)                                               \
  X(host_location, CU_MEM_LOCATION_TYPE_HOST, 2)                                                   \
  X(numa_location, CU_MEM_LOCATION_TYPE_HOST_NUMA, 3)                                              \
  X(current_numa_location, CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, 4)                              \
  X(set_read_mostly, CU_MEM_ADVISE_SET_READ_MOSTLY, 1)                                             \
  X(unset_read_mostly, CU_MEM_ADVISE_UNSET_READ_MOSTLY, 2)                                         \
  X(set_preferred_location, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, 3)                               \
  X(unset_preferred_location, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, 4)                           \
  X(set_accessed_by, CU_MEM_ADVISE_SET_ACCESSED_BY, 5)                                             \
  X(unset_accessed_by, CU_MEM_ADVISE_UNSET_ACCESSED_BY, 6)                                         \
  X(range_is_read_mostly, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, 1)                                   \
  X(range_preferred_device, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, 2)                          \
  X(range_accessed_by, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, 3)                                      \
  X(range_prefetch_device, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, 4)                       \
  X(range_preferred_type, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE, 5)                       \
  X(range_preferred_id, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID, 6)                           \
  X(range_prefetch_type, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE, 7)                    \
  X(range_prefetch_id, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID, 8)                        \
  X(pinned_allocation_type, CU_MEM_ALLOCATION_TYPE_PINNED, 1)                                      \
  X(read_write_access, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 3)                                      \
  X(first_pool_reuse_policy, CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, 1)                   \
  X(last_pool_reuse_policy, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 3)                  \
  X(pool_release_threshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4)                                  \
  X(pool_reserved, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, 5)                                        \
  X(pool_most_reserved, CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, 6)                                      \
  X(pool_used, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, 7)                                                \
  X(pool_most_used, CU_MEMPOOL_ATTR_USED_MEM_HIGH, 8)                                              \
  X(last_peer_attribute, CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED, 5)          \
  X(four_byte_banks, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE, 1)                                  \
  X(last_bank_size, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, 2)                                  \
  X(function_is_loaded, CU_FUNCTION_LOADING_STATE_LOADED, 1)                                       \
  X(library_keeps_image, CU_LIBRARY_BINARY_IS_PRESERVED, 1)                                        \
  X(peer_access_unsupported, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, 217)                              \
  X(peer_access_not_enabled, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, 705)                              \
  X(cooperative_launch_too_large, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 720)                    \
  X(lookup_legacy_stream, CU_GET_PROC_ADDRESS_LEGACY_STREAM, 1)                                    \
  X(lookup_per_thread_stream, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, 2)                    \
  X(lookup_found, CU_GET_PROC_ADDRESS_SUCCESS, 0)                                                  \
  X(lookup_not_found, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, 1)                                     \
  X(lookup_needs_later_version, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT, 2)

#define PTXRT_DEFINE(ours, nvidia, value) inline constexpr unsigned ours = (value);
PTXRT_CLIENT_CONSTANTS(PTXRT_DEFINE)
#undef PTXRT_DEFINE

/// CU_DEVICE_CPU and CU_DEVICE_INVALID.
inline constexpr int host_device = -1;
inline constexpr int no_device = -2;

// NOLINTBEGIN(performance-enum-size): the ABI fixes the size
enum class access_flags : unsigned {};
enum class advice : unsigned {};
enum class bank_size : unsigned {};
enum class cache_preference : unsigned {};
enum class capture_status : unsigned {};
enum class input_type : unsigned {};
enum class library_option : unsigned {};
enum class loading_mode : unsigned {};
enum class loading_state : unsigned {};
enum class lookup_status : unsigned {};
enum class peer_attribute : unsigned {};
enum class pool_attribute : unsigned {};
enum class range_attribute : unsigned {};
enum class stream_attribute : unsigned {};
// NOLINTEND(performance-enum-size)

struct uuid {
  char bytes[16];
};

struct affinity;
struct context_parameters {
  affinity *affinities;
  int affinity_count;
  struct graphics_parameters *graphics;
};

struct launch_attribute {
  unsigned id;
  alignas(8) int value[16];
};

/// NVIDIA's has a member for each attribute.
union stream_value {
  alignas(8) int words[16];
};

struct launch_config {
  unsigned grid[3];
  unsigned block[3];
  unsigned dynamic_shared;
  stream queue;
  launch_attribute *attributes;
  unsigned attribute_count;
};

struct copy_side {
  size_t x; ///< In bytes.
  size_t y;
  unsigned memory_type;
  const void *host;
  address device;
  struct array_handle *array;
  size_t pitch;
};

struct copy_2d {
  copy_side from;
  copy_side to;
  size_t width; ///< In bytes.
  size_t height;
};

struct volume_side {
  size_t x; ///< In bytes.
  size_t y;
  size_t z;
  size_t level;
  unsigned memory_type;
  const void *host;
  address device;
  struct array_handle *array;
  context owner; ///< Only in a copy between peers.
  size_t pitch;
  size_t height; ///< The rows from one slice to the next.
};

struct copy_3d {
  volume_side from;
  volume_side to;
  size_t width; ///< In bytes.
  size_t height;
  size_t depth;
};

struct location {
  unsigned type;
  int id;

  bool operator==(const location &) const = default;
};

struct pool_properties {
  unsigned allocation_type;
  unsigned handle_types;
  location where;
  void *windows_security;
  size_t max_size;
  unsigned short usage;
};

struct pool_access {
  location from;
  unsigned flags;
};

using pool = struct pool_handle *;
using library = struct library_handle *;
using kernel = struct kernel_handle *;
using link_state = struct link_handle *;
using host_function = void (*)(void *);
using stream_callback = void (*)(stream, result, void *);
using shared_size_function = size_t (*)(int);

// X(symbol, the CUDA version that introduced it, parameters...). Each returns a `result`.
#define PTXRT_CLIENT_FUNCTIONS(X)                                                                  \
  X(cuGetProcAddress, 11030, const char *, void **, int, uint64_t)                                 \
  X(cuGetProcAddress_v2, 12000, const char *, void **, int, uint64_t, cu::lookup_status *)         \
  X(cuDeviceGetUuid, 9020, cu::uuid *, int)                                                        \
  X(cuDeviceGetUuid_v2, 11040, cu::uuid *, int)                                                    \
  X(cuDeviceComputeCapability, 2000, int *, int *, int)                                            \
  X(cuDeviceGetPCIBusId, 4010, char *, int, int)                                                   \
  X(cuDeviceCanAccessPeer, 4000, int *, int, int)                                                  \
  X(cuDeviceGetByPCIBusId, 4010, int *, const char *)                                              \
  X(cuDeviceGetP2PAttribute, 8000, int *, cu::peer_attribute, int, int)                            \
  X(cuProfilerStart, 4000, void)                                                                   \
  X(cuProfilerStop, 4000, void)                                                                    \
  X(cuDevicePrimaryCtxRelease, 7000, int)                                                          \
  X(cuDevicePrimaryCtxReset, 7000, int)                                                            \
  X(cuDevicePrimaryCtxSetFlags, 7000, int, unsigned)                                               \
  X(cuDevicePrimaryCtxRetain, 7000, cu::context *, int)                                            \
  X(cuDevicePrimaryCtxRelease_v2, 11000, int)                                                      \
  X(cuDevicePrimaryCtxReset_v2, 11000, int)                                                        \
  X(cuDevicePrimaryCtxGetState, 7000, int, unsigned *, int *)                                      \
  X(cuDevicePrimaryCtxSetFlags_v2, 11000, int, unsigned)                                           \
  X(cuCtxCreate_v3, 11040, cu::context *, cu::affinity *, int, unsigned, int)                      \
  X(cuCtxCreate_v4, 12050, cu::context *, cu::context_parameters *, unsigned, int)                 \
  X(cuCtxSetCurrent, 4000, cu::context)                                                            \
  X(cuCtxGetDevice_v2, 13000, int *, cu::context)                                                  \
  X(cuCtxGetFlags, 7000, unsigned *)                                                               \
  X(cuCtxSetFlags, 12010, unsigned)                                                                \
  X(cuCtxGetId, 12000, cu::context, unsigned long long *)                                          \
  X(cuCtxDestroy, 2000, cu::context)                                                               \
  X(cuCtxDetach, 2000, cu::context)                                                                \
  X(cuCtxPushCurrent, 2000, cu::context)                                                           \
  X(cuCtxPopCurrent, 2000, cu::context *)                                                          \
  X(cuCtxEnablePeerAccess, 4000, cu::context, unsigned)                                            \
  X(cuCtxDisablePeerAccess, 4000, cu::context)                                                     \
  X(cuCtxGetSharedMemConfig, 4020, cu::bank_size *)                                                \
  X(cuCtxSetSharedMemConfig, 4020, cu::bank_size)                                                  \
  X(cuCtxResetPersistingL2Cache, 11000, void)                                                      \
  X(cuCtxGetApiVersion, 3020, cu::context, unsigned *)                                             \
  X(cuCtxGetCacheConfig, 3020, cu::cache_preference *)                                             \
  X(cuCtxSetCacheConfig, 3020, cu::cache_preference)                                               \
  X(cuCtxGetStreamPriorityRange, 5050, int *, int *)                                               \
  X(cuCtxSynchronize_v2, 13000, cu::context)                                                       \
  X(cuModuleLoad, 2000, cu::module *, const char *)                                                \
  X(cuModuleLoadFatBinary, 2000, cu::module *, const void *)                                       \
  X(cuModuleLoadData, 2000, cu::module *, const void *)                                            \
  X(cuModuleGetLoadingMode, 11070, cu::loading_mode *)                                             \
  X(cuModuleGetFunctionCount, 12040, unsigned *, cu::module)                                       \
  X(cuModuleEnumerateFunctions, 12040, cu::function *, unsigned, cu::module)                       \
  X(cuLibraryLoadData, 12000, cu::library *, const void *, cu::jit_option *, void **, unsigned,    \
    cu::library_option *, void **, unsigned)                                                       \
  X(cuLibraryLoadFromFile, 12000, cu::library *, const char *, cu::jit_option *, void **,          \
    unsigned, cu::library_option *, void **, unsigned)                                             \
  X(cuLibraryUnload, 12000, cu::library)                                                           \
  X(cuLibraryGetKernel, 12000, cu::kernel *, cu::library, const char *)                            \
  X(cuLibraryGetKernelCount, 12040, unsigned *, cu::library)                                       \
  X(cuLibraryEnumerateKernels, 12040, cu::kernel *, unsigned, cu::library)                         \
  X(cuLibraryGetModule, 12000, cu::module *, cu::library)                                          \
  X(cuLibraryGetGlobal, 12000, cu::address *, size_t *, cu::library, const char *)                 \
  X(cuLibraryGetManaged, 12000, cu::address *, size_t *, cu::library, const char *)                \
  X(cuKernelGetFunction, 12000, cu::function *, cu::kernel)                                        \
  X(cuKernelGetLibrary, 12050, cu::library *, cu::kernel)                                          \
  X(cuKernelGetAttribute, 12000, int *, cu::function_attribute, cu::kernel, int)                   \
  X(cuKernelSetAttribute, 12000, cu::function_attribute, int, cu::kernel, int)                     \
  X(cuKernelSetCacheConfig, 12000, cu::kernel, cu::cache_preference, int)                          \
  X(cuKernelGetName, 12030, const char **, cu::kernel)                                             \
  X(cuKernelGetParamInfo, 12040, cu::kernel, size_t, size_t *, size_t *)                           \
  X(cuLinkCreate, 5050, unsigned, cu::jit_option *, void **, cu::link_state *)                     \
  X(cuLinkAddData, 5050, cu::link_state, cu::input_type, void *, size_t, const char *, unsigned,   \
    cu::jit_option *, void **)                                                                     \
  X(cuLinkAddFile, 5050, cu::link_state, cu::input_type, const char *, unsigned, cu::jit_option *, \
    void **)                                                                                       \
  X(cuLinkCreate_v2, 6050, unsigned, cu::jit_option *, void **, cu::link_state *)                  \
  X(cuLinkAddData_v2, 6050, cu::link_state, cu::input_type, void *, size_t, const char *,          \
    unsigned, cu::jit_option *, void **)                                                           \
  X(cuLinkAddFile_v2, 6050, cu::link_state, cu::input_type, const char *, unsigned,                \
    cu::jit_option *, void **)                                                                     \
  X(cuLinkComplete, 5050, cu::link_state, void **, size_t *)                                       \
  X(cuLinkDestroy, 5050, cu::link_state)                                                           \
  X(cuFuncGetName, 12030, const char **, cu::function)                                             \
  X(cuFuncGetParamInfo, 12040, cu::function, size_t, size_t *, size_t *)                           \
  X(cuFuncSetCacheConfig, 3000, cu::function, cu::cache_preference)                                \
  X(cuFuncSetSharedMemConfig, 4020, cu::function, cu::bank_size)                                   \
  X(cuFuncSetBlockShape, 2000, cu::function, int, int, int)                                        \
  X(cuFuncGetModule, 11000, cu::module *, cu::function)                                            \
  X(cuFuncIsLoaded, 12040, cu::loading_state *, cu::function)                                      \
  X(cuFuncLoad, 12040, cu::function)                                                               \
  X(cuLaunchKernelEx, 11060, const cu::launch_config *, cu::function, void **, void **)            \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 7000, int *, cu::function, int, size_t,  \
    unsigned)                                                                                      \
  X(cuOccupancyMaxPotentialBlockSize, 6050, int *, int *, cu::function, cu::shared_size_function,  \
    size_t, int)                                                                                   \
  X(cuOccupancyMaxPotentialBlockSizeWithFlags, 7000, int *, int *, cu::function,                   \
    cu::shared_size_function, size_t, int, unsigned)                                               \
  X(cuOccupancyAvailableDynamicSMemPerBlock, 10020, size_t *, cu::function, int, int)              \
  X(cuOccupancyMaxActiveClusters, 11070, int *, cu::function, const cu::launch_config *)           \
  X(cuOccupancyMaxPotentialClusterSize, 11070, int *, cu::function, const cu::launch_config *)     \
  X(cuLaunchHostFunc, 10000, cu::stream, cu::host_function, void *)                                \
  X(cuMemGetInfo_v2, 3020, size_t *, size_t *)                                                     \
  X(cuMemGetAddressRange_v2, 3020, cu::address *, size_t *, cu::address)                           \
  X(cuMemAllocHost_v2, 3020, void **, size_t)                                                      \
  X(cuMemHostAlloc, 2020, void **, size_t, unsigned)                                               \
  X(cuMemFreeHost, 2000, void *)                                                                   \
  X(cuMemHostGetFlags, 2030, unsigned *, void *)                                                   \
  X(cuMemHostRegister, 4000, void *, size_t, unsigned)                                             \
  X(cuMemAllocManaged, 6000, cu::address *, size_t, unsigned)                                      \
  X(cuMemPrefetchAsync, 8000, cu::address, size_t, int, cu::stream)                                \
  X(cuMemPrefetchAsync_v2, 12020, cu::address, size_t, cu::location, unsigned, cu::stream)         \
  X(cuMemAdvise, 8000, cu::address, size_t, cu::advice, int)                                       \
  X(cuMemAdvise_v2, 12020, cu::address, size_t, cu::advice, cu::location)                          \
  X(cuMemRangeGetAttribute, 8000, void *, size_t, cu::range_attribute, cu::address, size_t)        \
  X(cuMemRangeGetAttributes, 8000, void **, size_t *, cu::range_attribute *, size_t, cu::address,  \
    size_t)                                                                                        \
  X(cuStreamAttachMemAsync, 6000, cu::stream, cu::address, size_t, unsigned)                       \
  X(cuMemAllocAsync, 11020, cu::address *, size_t, cu::stream)                                     \
  X(cuMemAllocFromPoolAsync, 11020, cu::address *, size_t, cu::pool, cu::stream)                   \
  X(cuMemFreeAsync, 11020, cu::address, cu::stream)                                                \
  X(cuDeviceGetDefaultMemPool, 11020, cu::pool *, int)                                             \
  X(cuDeviceGetMemPool, 11020, cu::pool *, int)                                                    \
  X(cuDeviceSetMemPool, 11020, int, cu::pool)                                                      \
  X(cuMemPoolCreate, 11020, cu::pool *, const cu::pool_properties *)                               \
  X(cuMemPoolDestroy, 11020, cu::pool)                                                             \
  X(cuMemPoolTrimTo, 11020, cu::pool, size_t)                                                      \
  X(cuMemPoolGetAttribute, 11020, cu::pool, cu::pool_attribute, void *)                            \
  X(cuMemPoolSetAttribute, 11020, cu::pool, cu::pool_attribute, void *)                            \
  X(cuMemPoolGetAccess, 11020, cu::access_flags *, cu::pool, cu::location *)                       \
  X(cuMemPoolSetAccess, 11020, cu::pool, const cu::pool_access *, size_t)                          \
  X(cuPointerGetAttributes, 7000, unsigned, cu::pointer_attribute *, void **, cu::address)         \
  X(cuMemAllocPitch_v2, 3020, cu::address *, size_t *, size_t, size_t, unsigned)                   \
  X(cuMemcpy, 4000, cu::address, cu::address, size_t)                                              \
  X(cuMemcpyAsync, 4000, cu::address, cu::address, size_t, cu::stream)                             \
  X(cuMemcpyHtoDAsync_v2, 3020, cu::address, const void *, size_t, cu::stream)                     \
  X(cuMemcpyDtoHAsync_v2, 3020, void *, cu::address, size_t, cu::stream)                           \
  X(cuMemcpyDtoD_v2, 3020, cu::address, cu::address, size_t)                                       \
  X(cuMemcpyDtoDAsync_v2, 3020, cu::address, cu::address, size_t, cu::stream)                      \
  X(cuMemcpyPeer, 4000, cu::address, cu::context, cu::address, cu::context, size_t)                \
  X(cuMemcpyPeerAsync, 4000, cu::address, cu::context, cu::address, cu::context, size_t,           \
    cu::stream)                                                                                    \
  X(cuMemsetD16_v2, 3020, cu::address, unsigned short, size_t)                                     \
  X(cuMemsetD32_v2, 3020, cu::address, unsigned, size_t)                                           \
  X(cuMemsetD8Async, 3020, cu::address, unsigned char, size_t, cu::stream)                         \
  X(cuMemsetD16Async, 3020, cu::address, unsigned short, size_t, cu::stream)                       \
  X(cuMemsetD32Async, 3020, cu::address, unsigned, size_t, cu::stream)                             \
  X(cuMemcpy2D_v2, 3020, const cu::copy_2d *)                                                      \
  X(cuMemcpy2DUnaligned_v2, 3020, const cu::copy_2d *)                                             \
  X(cuMemcpy2DAsync_v2, 3020, const cu::copy_2d *, cu::stream)                                     \
  X(cuMemcpy3D_v2, 3020, const cu::copy_3d *)                                                      \
  X(cuMemcpy3DAsync_v2, 3020, const cu::copy_3d *, cu::stream)                                     \
  X(cuMemcpy3DPeer, 4000, const cu::copy_3d *)                                                     \
  X(cuMemcpy3DPeerAsync, 4000, const cu::copy_3d *, cu::stream)                                    \
  X(cuMemsetD2D8_v2, 3020, cu::address, size_t, unsigned char, size_t, size_t)                     \
  X(cuMemsetD2D16_v2, 3020, cu::address, size_t, unsigned short, size_t, size_t)                   \
  X(cuMemsetD2D32_v2, 3020, cu::address, size_t, unsigned, size_t, size_t)                         \
  X(cuMemsetD2D8Async, 3020, cu::address, size_t, unsigned char, size_t, size_t, cu::stream)       \
  X(cuMemsetD2D16Async, 3020, cu::address, size_t, unsigned short, size_t, size_t, cu::stream)     \
  X(cuMemsetD2D32Async, 3020, cu::address, size_t, unsigned, size_t, size_t, cu::stream)           \
  X(cuStreamCreateWithPriority, 5050, cu::stream *, unsigned, int)                                 \
  X(cuStreamGetFlags, 5050, cu::stream, unsigned *)                                                \
  X(cuStreamGetCtx, 9020, cu::stream, cu::context *)                                               \
  X(cuStreamWaitEvent, 3020, cu::stream, cu::event, unsigned)                                      \
  X(cuStreamGetPriority, 5050, cu::stream, int *)                                                  \
  X(cuStreamIsCapturing, 10000, cu::stream, cu::capture_status *)                                  \
  X(cuStreamAddCallback, 5000, cu::stream, cu::stream_callback, void *, unsigned)                  \
  X(cuEventRecordWithFlags, 11010, cu::event, cu::stream, unsigned)                                \
  X(cuStreamGetAttribute, 11000, cu::stream, cu::stream_attribute, cu::stream_value *)             \
  X(cuStreamSetAttribute, 11000, cu::stream, cu::stream_attribute, const cu::stream_value *)       \
  X(cuStreamCopyAttributes, 11000, cu::stream, cu::stream)                                         \
  X(cuStreamGetId, 12000, cu::stream, unsigned long long *)                                        \
  X(cuStreamGetDevice, 12080, cu::stream, int *)                                                   \
  X(cuStreamDestroy, 2000, cu::stream)                                                             \
  X(cuEventDestroy, 2000, cu::event)                                                               \
  X(cuEventQuery, 2000, cu::event)                                                                 \
  X(cuEventSynchronize, 2000, cu::event)                                                           \
  X(cuEventElapsedTime_v2, 12080, float *, cu::event, cu::event)

} // namespace ptxrt::cu
