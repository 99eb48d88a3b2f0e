// The part of the CUDA driver API that the loader calls, and that every driver must provide. A unit
// test compares it with the toolkit's cuda.h.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ptxrt::cu {

// X(ours, NVIDIA's, value)
#define PTXRT_DRIVER_RESULTS(X)                                                                    \
  X(success, CUDA_SUCCESS, 0)                                                                      \
  X(invalid_value, CUDA_ERROR_INVALID_VALUE, 1)                                                    \
  X(out_of_memory, CUDA_ERROR_OUT_OF_MEMORY, 2)                                                    \
  X(not_initialized, CUDA_ERROR_NOT_INITIALIZED, 3)                                                \
  X(deinitialized, CUDA_ERROR_DEINITIALIZED, 4)                                                    \
  X(stub_library, CUDA_ERROR_STUB_LIBRARY, 34)                                                     \
  X(no_device, CUDA_ERROR_NO_DEVICE, 100)                                                          \
  X(invalid_device, CUDA_ERROR_INVALID_DEVICE, 101)                                                \
  X(invalid_image, CUDA_ERROR_INVALID_IMAGE, 200)                                                  \
  X(invalid_context, CUDA_ERROR_INVALID_CONTEXT, 201)                                              \
  X(no_binary_for_gpu, CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                          \
  X(unsupported_limit, CUDA_ERROR_UNSUPPORTED_LIMIT, 215)                                          \
  X(invalid_ptx, CUDA_ERROR_INVALID_PTX, 218)                                                      \
  X(unsupported_ptx_version, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                              \
  X(file_not_found, CUDA_ERROR_FILE_NOT_FOUND, 301)                                                \
  X(invalid_handle, CUDA_ERROR_INVALID_HANDLE, 400)                                                \
  X(not_found, CUDA_ERROR_NOT_FOUND, 500)                                                          \
  X(not_ready, CUDA_ERROR_NOT_READY, 600)                                                          \
  X(illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                              \
  X(launch_out_of_resources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                              \
  X(launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                \
  X(context_is_destroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                                    \
  X(assertion, CUDA_ERROR_ASSERT, 710)                                                             \
  X(host_memory_already_registered, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, 712)                \
  X(host_memory_not_registered, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, 713)                        \
  X(hardware_stack_error, CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                    \
  X(illegal_instruction, CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                                      \
  X(misaligned_address, CUDA_ERROR_MISALIGNED_ADDRESS, 716)                                        \
  X(invalid_address_space, CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                                  \
  X(invalid_pc, CUDA_ERROR_INVALID_PC, 718)                                                        \
  X(launch_failed, CUDA_ERROR_LAUNCH_FAILED, 719)                                                  \
  X(not_permitted, CUDA_ERROR_NOT_PERMITTED, 800)                                                  \
  X(not_supported, CUDA_ERROR_NOT_SUPPORTED, 801)                                                  \
  X(unknown, CUDA_ERROR_UNKNOWN, 999)

#define PTXRT_DRIVER_DEVICE_ATTRIBUTES(X)                                                          \
  X(max_block_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                               \
  X(max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                           \
  X(max_block_y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                                           \
  X(max_block_z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                           \
  X(max_grid_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                             \
  X(max_grid_y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                             \
  X(max_grid_z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                             \
  X(multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                 \
  X(has_watchdog, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)                                     \
  X(multiprocessor_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                \
  X(capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                            \
  X(capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                            \
  X(max_shared, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)

#define PTXRT_DRIVER_FUNCTION_ATTRIBUTES(X)                                                        \
  X(max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                 \
  X(static_shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                         \
  X(max_dynamic_shared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)

#define PTXRT_DRIVER_POINTER_ATTRIBUTES(X)                                                         \
  X(context, CU_POINTER_ATTRIBUTE_CONTEXT, 1) X(buffer_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, 7)

#define PTXRT_DRIVER_LIMITS(X)                                                                     \
  X(stack, CU_LIMIT_STACK_SIZE, 0)                                                                 \
  X(printf_buffer, CU_LIMIT_PRINTF_FIFO_SIZE, 1)                                                   \
  X(malloc_heap, CU_LIMIT_MALLOC_HEAP_SIZE, 2)

#define PTXRT_DRIVER_JIT_OPTIONS(X)                                                                \
  X(error_log, CU_JIT_ERROR_LOG_BUFFER, 5)                                                         \
  X(error_log_size, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

#define PTXRT_DRIVER_CAPTURE_MODES(X)                                                              \
  X(global, CU_STREAM_CAPTURE_MODE_GLOBAL, 0)                                                      \
  X(relaxed, CU_STREAM_CAPTURE_MODE_RELAXED, 2)

#define PTXRT_ENUMERATOR(ours, nvidia, value) ours = (value),
// NOLINTBEGIN(performance-enum-size): the ABI fixes the size
enum class result : int { PTXRT_DRIVER_RESULTS(PTXRT_ENUMERATOR) };
enum class device_attribute : int { PTXRT_DRIVER_DEVICE_ATTRIBUTES(PTXRT_ENUMERATOR) };
enum class function_attribute : int { PTXRT_DRIVER_FUNCTION_ATTRIBUTES(PTXRT_ENUMERATOR) };
enum class pointer_attribute : int { PTXRT_DRIVER_POINTER_ATTRIBUTES(PTXRT_ENUMERATOR) };
enum class limit : int { PTXRT_DRIVER_LIMITS(PTXRT_ENUMERATOR) };
enum class jit_option : int { PTXRT_DRIVER_JIT_OPTIONS(PTXRT_ENUMERATOR) };
enum class capture_mode : unsigned { PTXRT_DRIVER_CAPTURE_MODES(PTXRT_ENUMERATOR) };
// NOLINTEND(performance-enum-size)
#undef PTXRT_ENUMERATOR

inline constexpr unsigned context_blocking_sync = 4;
inline constexpr unsigned host_register_device_map = 2;
inline constexpr unsigned stream_non_blocking = 1;

using address = uint64_t;
using context = struct context_handle *;
using module = struct module_handle *;
using function = struct function_handle *;
using stream = struct stream_handle *;
using event = struct event_handle *;

// X(symbol, parameters...). Each returns a `result`.
#define PTXRT_DRIVER_FUNCTIONS(X)                                                                  \
  X(cuGetErrorName, cu::result, const char **)                                                     \
  X(cuGetErrorString, cu::result, const char **)                                                   \
  X(cuInit, unsigned)                                                                              \
  X(cuDriverGetVersion, int *)                                                                     \
  X(cuDeviceGetCount, int *)                                                                       \
  X(cuDeviceGet, int *, int)                                                                       \
  X(cuDeviceGetName, char *, int, int)                                                             \
  X(cuDeviceGetAttribute, int *, cu::device_attribute, int)                                        \
  X(cuDeviceTotalMem_v2, size_t *, int)                                                            \
  X(cuCtxCreate_v2, cu::context *, unsigned, int)                                                  \
  X(cuCtxDestroy_v2, cu::context)                                                                  \
  X(cuCtxGetCurrent, cu::context *)                                                                \
  X(cuCtxGetDevice, int *)                                                                         \
  X(cuCtxPushCurrent_v2, cu::context)                                                              \
  X(cuCtxPopCurrent_v2, cu::context *)                                                             \
  X(cuCtxGetLimit, size_t *, cu::limit)                                                            \
  X(cuCtxSetLimit, cu::limit, size_t)                                                              \
  X(cuCtxSynchronize, void)                                                                        \
  X(cuModuleLoadDataEx, cu::module *, const void *, unsigned, cu::jit_option *, void **)           \
  X(cuModuleUnload, cu::module)                                                                    \
  X(cuModuleGetFunction, cu::function *, cu::module, const char *)                                 \
  X(cuModuleGetGlobal_v2, cu::address *, size_t *, cu::module, const char *)                       \
  X(cuFuncGetAttribute, int *, cu::function_attribute, cu::function)                               \
  X(cuFuncSetAttribute, cu::function, cu::function_attribute, int)                                 \
  X(cuLaunchKernel, cu::function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
    unsigned, cu::stream, void **, void **)                                                        \
  X(cuLaunchCooperativeKernel, cu::function, unsigned, unsigned, unsigned, unsigned, unsigned,     \
    unsigned, unsigned, cu::stream, void **)                                                       \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, cu::function, int, size_t)                 \
  X(cuMemAlloc_v2, cu::address *, size_t)                                                          \
  X(cuMemFree_v2, cu::address)                                                                     \
  X(cuMemcpyHtoD_v2, cu::address, const void *, size_t)                                            \
  X(cuMemcpyDtoH_v2, void *, cu::address, size_t)                                                  \
  X(cuMemsetD8_v2, cu::address, unsigned char, size_t)                                             \
  X(cuMemHostRegister_v2, void *, size_t, unsigned)                                                \
  X(cuMemHostUnregister, void *)                                                                   \
  X(cuMemHostGetDevicePointer_v2, cu::address *, void *, unsigned)                                 \
  X(cuPointerGetAttribute, void *, cu::pointer_attribute, cu::address)                             \
  X(cuStreamCreate, cu::stream *, unsigned)                                                        \
  X(cuStreamDestroy_v2, cu::stream)                                                                \
  X(cuStreamSynchronize, cu::stream)                                                               \
  X(cuStreamQuery, cu::stream)                                                                     \
  X(cuThreadExchangeStreamCaptureMode, cu::capture_mode *)                                         \
  X(cuEventCreate, cu::event *, unsigned)                                                          \
  X(cuEventRecord, cu::event, cu::stream)                                                          \
  X(cuEventElapsedTime, float *, cu::event, cu::event)                                             \
  X(cuEventDestroy_v2, cu::event)

} // namespace ptxrt::cu
