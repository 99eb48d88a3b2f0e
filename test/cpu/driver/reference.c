// Results and argument checks that cuda.h documents, through its own types and names.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t && %on_cpu_driver %t %S/../Inputs/scale.ptx
// RUN: %driver_client -DCUDA_API_PER_THREAD_DEFAULT_STREAM -o %t
// RUN: %on_cpu_driver %t %S/../Inputs/scale.ptx
#define CUDA_ENABLE_DEPRECATED
#include "Inputs/expect.h"

#include <cuda.h>
#include <sched.h>
#include <string.h>

static CUfunction scale;

static void device_and_context(void) {
  int major = 0, minor = 1;
  char bus[13];
  OK(cuDeviceComputeCapability(&major, &minor, 0));
  OK(cuDeviceGetPCIBusId(bus, sizeof bus, 0));
  EXPECT(major == 9 && minor == 0 && strcmp(bus, "0000:00:00.0") == 0);

  CUdevice device = 1;
  OK(cuDeviceGetByPCIBusId(&device, "00:00.0"));
  EXPECT(device == 0);
  FAILS(INVALID_DEVICE, cuDeviceGetByPCIBusId(&device, "0000:07:00.0"));

  unsigned flags = 0;
  int is_active = 0;
  OK(cuCtxSetFlags(CU_CTX_SCHED_YIELD));
  OK(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  EXPECT(flags == CU_CTX_SCHED_YIELD);

  size_t bytes = 1;
  OK(cuCtxSetLimit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 32));
  FAILS(INVALID_VALUE, cuCtxSetLimit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 129));
  OK(cuCtxGetLimit(&bytes, CU_LIMIT_PERSISTING_L2_CACHE_SIZE));
  EXPECT(bytes == 0);
  FAILS(UNSUPPORTED_LIMIT, cuCtxGetLimit(&bytes, CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH));
  FAILS(INVALID_VALUE, cuCtxGetLimit(&bytes, CU_LIMIT_MAX));

  CUfunc_cache cache = CU_FUNC_CACHE_PREFER_L1;
  CUmoduleLoadingMode mode = CU_MODULE_LAZY_LOADING;
  OK(cuCtxSetCacheConfig(cache));
  OK(cuCtxGetCacheConfig(&cache));
  OK(cuModuleGetLoadingMode(&mode));
  EXPECT(cache == CU_FUNC_CACHE_PREFER_NONE && mode == CU_MODULE_EAGER_LOADING);
}

static CUresult load_with(CUjit_option key, size_t value) {
  void *values[] = {(void *)value};
  CUmodule module;
  return cuModuleLoadDataEx(&module, ".version 7.0 .target sm_75 .address_size 64", 1, &key,
                            values);
}

static void options_and_links(char *path) {
  OK(load_with(CU_JIT_TARGET, CU_TARGET_COMPUTE_90));
  FAILS(NO_BINARY_FOR_GPU, load_with(CU_JIT_TARGET, CU_TARGET_COMPUTE_80));
  FAILS(INVALID_VALUE, load_with(CU_JIT_OPTIMIZATION_LEVEL, 5));
  FAILS(INVALID_VALUE, load_with(CU_JIT_NUM_OPTIONS, 0));
  FAILS(NOT_SUPPORTED, load_with(CU_JIT_MAX_THREADS_PER_BLOCK, 64));

  char log[16];
  float time = 0;
  CUjit_option keys[] = {CU_JIT_WALL_TIME, CU_JIT_ERROR_LOG_BUFFER,
                         CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_FALLBACK_STRATEGY};
  void *values[] = {NULL, log, (void *)sizeof log, NULL};
  CUlinkState state;
  FAILS(INVALID_VALUE, cuLinkCreate(4, keys, values, &state));
  OK(cuLinkCreate(3, keys, values, &state));
  FAILS(INVALID_VALUE, cuLinkAddFile(state, CU_JIT_INPUT_PTX, path, 1, keys, values));
  FAILS(NO_BINARY_FOR_GPU, cuLinkAddFile(state, CU_JIT_INPUT_LIBRARY, path, 0, NULL, NULL));
  FAILS(FILE_NOT_FOUND, cuLinkAddFile(state, CU_JIT_INPUT_PTX, "", 0, NULL, NULL));
  OK(cuLinkAddFile(state, CU_JIT_INPUT_PTX, path, 0, NULL, NULL));
  memcpy(&time, (void *)values, sizeof time);
  EXPECT(time > 0 && values[2] == NULL && log[0] == 0);
  FAILS(INVALID_PTX, cuLinkAddData(state, CU_JIT_INPUT_PTX, "?", 2, NULL, 0, NULL, NULL));
  EXPECT(strcmp(log, "input 2: PTX li") == 0 && values[2] == (void *)15);

  void *image = NULL;
  size_t size = 0;
  CUmodule module;
  OK(cuLinkComplete(state, &image, &size));
  EXPECT(size == strlen(image) + 1);
  OK(cuModuleLoadData(&module, image));
  OK(cuLinkDestroy(state));
  FAILS(INVALID_HANDLE, cuLinkComplete(state, &image, NULL));
  OK(cuModuleGetFunction(&scale, module, "scale"));
}

static void kernels(void) {
  const char *name = "";
  size_t offset = 0, size = 0;
  int width = 1;
  OK(cuFuncGetName(&name, scale));
  OK(cuFuncGetParamInfo(scale, 1, &offset, &size));
  OK(cuFuncGetAttribute(&width, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, scale));
  EXPECT(strcmp(name, "scale") == 0 && offset == 8 && size == 4 && width == 0);
  FAILS(INVALID_VALUE, cuFuncGetParamInfo(scale, 2, &offset, NULL));
  FAILS(NOT_SUPPORTED, cuFuncSetAttribute(scale, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, 2));

  unsigned *word = NULL, factor = 3;
  OK(cuMemAllocHost((void **)&word, sizeof *word));
  *word = 2;
  void *parameters[] = {(void *)&word, &factor};
  CUlaunchAttribute attributes[] = {{.id = CU_LAUNCH_ATTRIBUTE_PRIORITY, .value.priority = 1},
                                    {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE}};
  const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, NULL, attributes, 2};
  OK(cuLaunchKernelEx(&config, scale, parameters, NULL));
  OK(cuStreamSynchronize(NULL));
  EXPECT(*word == 1006);
  attributes[1] = (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                      .value.clusterDim = {1, 1, 1}};
  OK(cuLaunchKernelEx(&config, scale, parameters, NULL));
  int clusters = 0, cluster_size = 0;
  OK(cuOccupancyMaxActiveClusters(&clusters, scale, &config));
  OK(cuOccupancyMaxPotentialClusterSize(&cluster_size, scale, &config));
  EXPECT(clusters == 132 * 32 && cluster_size == 1);
  attributes[1].value.clusterDim.x = 2;
  FAILS(NOT_SUPPORTED, cuLaunchKernelEx(&config, scale, parameters, NULL));
}

static void rows(void) {
  CUdeviceptr grid = 0;
  size_t pitch = 0;
  FAILS(INVALID_VALUE, cuMemAllocPitch(&grid, &pitch, 6, 3, 2));
  OK(cuMemAllocPitch(&grid, &pitch, 6, 3, 4));
  EXPECT(pitch == 512);
  OK(cuMemsetD2D8(grid, pitch, '.', 6, 3));
  OK(cuMemsetD2D16Async(grid + 4, pitch, 'x' | 'y' << 8, 1, 2, NULL));
  FAILS(INVALID_VALUE, cuMemsetD2D32(grid, 6, 0, 1, 2));
  FAILS(INVALID_VALUE, cuMemsetD2D8(grid, pitch, 0, 6, 4));

  CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                      .srcHost = "abcdef",
                      .srcPitch = 3,
                      .srcXInBytes = 1,
                      .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                      .dstDevice = grid,
                      .dstPitch = pitch,
                      .dstY = 1,
                      .WidthInBytes = 2,
                      .Height = 2};
  OK(cuMemcpy2DAsync(&in, NULL));
  char text[] = "??????|??????|??????";
  const CUDA_MEMCPY2D back = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                              .srcDevice = grid,
                              .srcPitch = pitch,
                              .dstMemoryType = CU_MEMORYTYPE_HOST,
                              .dstHost = text,
                              .dstPitch = 7,
                              .WidthInBytes = 6,
                              .Height = 3};
  OK(cuMemcpy2D(&back));
  EXPECT(strcmp(text, "....xy|bc..xy|ef....") == 0);
  in.dstY = 2;
  FAILS(INVALID_VALUE, cuMemcpy2DUnaligned(&in));
  in.dstY = 0;
  in.srcXInBytes = 2;
  FAILS(INVALID_VALUE, cuMemcpy2D(&in));

  CUpointer_attribute which[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MAPPED};
  unsigned type = 9, is_mapped = 9;
  void *answers[] = {&type, &is_mapped};
  OK(cuPointerGetAttributes(2, which, answers, grid));
  EXPECT(type == CU_MEMORYTYPE_DEVICE && is_mapped == 1);
  OK(cuPointerGetAttributes(2, which, answers, (CUdeviceptr)text));
  EXPECT(type == 0 && is_mapped == 0);
  FAILS(INVALID_VALUE, cuPointerGetAttribute(&type, which[0], (CUdeviceptr)text));
}

/// Copies the middle of a 3 x 3 x 3 cube's last two slices to the device, and back.
static void volumes(void) {
  CUdeviceptr cube = 0;
  CUcontext context;
  OK(cuCtxGetCurrent(&context));
  OK(cuMemAlloc(&cube, 8));
  CUDA_MEMCPY3D in = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                      .srcHost = "abcdefghiABCDEFGHI123456789",
                      .srcPitch = 3,
                      .srcHeight = 3,
                      .srcXInBytes = 1,
                      .srcY = 1,
                      .srcZ = 1,
                      .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                      .dstDevice = cube,
                      .dstPitch = 2,
                      .dstHeight = 2,
                      .WidthInBytes = 2,
                      .Height = 2,
                      .Depth = 2};
  OK(cuMemcpy3DAsync(&in, NULL));
  in.srcZ = 0;
  in.Depth = 3;
  FAILS(INVALID_VALUE, cuMemcpy3D(&in));
  char text[] = "????|?????|?";
  const CUDA_MEMCPY3D_PEER back = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                   .srcDevice = cube,
                                   .srcContext = context,
                                   .srcPitch = 4,
                                   .srcHeight = 1,
                                   .dstMemoryType = CU_MEMORYTYPE_HOST,
                                   .dstHost = text,
                                   .dstPitch = 6,
                                   .dstHeight = 1,
                                   .WidthInBytes = 4,
                                   .Height = 1,
                                   .Depth = 2};
  OK(cuMemcpy3DPeer(&back));
  EXPECT(strcmp(text, "EFHI|?5689|?") == 0);
}

static _Atomic int is_open;
static void hold(void *unused) {
  (void)unused;
  while (!is_open) {
    sched_yield();
  }
}

static void note_status(CUstream stream, CUresult status, void *to) {
  *(CUresult *)to = stream == NULL ? status : CUDA_ERROR_UNKNOWN;
}

static void streams(void) {
  CUstream blocking;
  CUevent event;
  int priority = 1;
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_ACTIVE;
  OK(cuStreamCreateWithPriority(&blocking, 0, -5));
  OK(cuStreamGetPriority(blocking, &priority));
  OK(cuStreamIsCapturing(blocking, &capture));
  EXPECT(priority == 0 && capture == CU_STREAM_CAPTURE_STATUS_NONE);

  unsigned long long id = 0, default_id = 0;
  CUstreamAttrValue policy = {.syncPolicy = CU_SYNC_POLICY_YIELD}, copied = {0};
  OK(cuStreamGetId(blocking, &id));
  OK(cuStreamGetId(NULL, &default_id));
  OK(cuStreamSetAttribute(blocking, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &policy));
  OK(cuStreamCopyAttributes(NULL, blocking));
  OK(cuStreamGetAttribute(NULL, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &copied));
  EXPECT(id != default_id && copied.syncPolicy == CU_SYNC_POLICY_YIELD);
  FAILS(INVALID_VALUE, cuStreamGetAttribute(NULL, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &copied));

  FAILS(INVALID_VALUE, cuEventCreate(&event, CU_EVENT_INTERPROCESS));
  OK(cuEventCreate(&event, 0));
  FAILS(INVALID_VALUE, cuEventRecordWithFlags(event, NULL, CU_EVENT_RECORD_EXTERNAL));

  OK(cuLaunchHostFunc(blocking, hold, NULL));
  OK(cuEventRecord(event, blocking));
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  OK(cuStreamQuery(NULL));
#else
  FAILS(NOT_READY, cuStreamQuery(NULL));
#endif
  CUcontext context;
  OK(cuCtxPopCurrent(&context));
  FAILS(NOT_READY, cuEventQuery(event));
  is_open = 1;
  OK(cuEventSynchronize(event));
  OK(cuCtxPushCurrent(context));
}

/// The kernel is held back until the next call has been made, and then fails.
static void queue_failure(void) {
  CUdeviceptr nowhere = 0;
  void *parameters[] = {&nowhere, &nowhere};
  is_open = 0;
  OK(cuLaunchHostFunc(NULL, hold, NULL));
  OK(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, NULL, parameters, NULL));
}

int main(int count, char **arguments) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  device_and_context();
  options_and_links(arguments[count - 1]);
  kernels();
  rows();
  volumes();
  streams();

  // With this flag even a memset of device memory has ended when the call returns.
  CUdeviceptr memory = 0;
  OK(cuMemAlloc(&memory, 1 << 22));
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SYNC_MEMOPS));
  OK(cuMemsetD8(memory, 0, 1 << 22));
  OK(cuStreamQuery(NULL));

  CUresult seen = CUDA_SUCCESS;
  queue_failure();
  OK(cuStreamAddCallback(NULL, note_status, &seen, 0));
  is_open = 1;
  FAILS(ILLEGAL_ADDRESS, cuCtxSynchronize());
  EXPECT(seen == CUDA_ERROR_ILLEGAL_ADDRESS);
}
