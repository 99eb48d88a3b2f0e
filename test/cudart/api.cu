// The runtime API's functions, against what the toolkit's cuda_runtime_api.h says of them.
// REQUIRES: nvcc
// RUN: %cuda_program %s -o %t
// RUN: %on_ours %t memory && %on_ours %t copies && %on_ours %t symbols && %on_ours %t streams
// RUN: %on_ours %t devices && env PTXRT_CPU_ENGINE=optimized %on_ours %t flat
// RUN: %on_ours PTXRT_CPU_DEVICES=2 %t several && %on_ours PTXRT_CPU_DEVICES=2 %t peers
// RUN: %on_ours %t pools && %on_ours %t stream_attributes

// RUN: %on_ours PTXRT_CPU_DEVICES=2 %t other_device 2>&1 | FileCheck %s --check-prefix OTHER --match-full-lines
// OTHER:      1
// OTHER-NEXT: 2
// OTHER-NEXT: {{.*}} Assertion `value == 0` failed.
// OTHER-NEXT: ptxrt: {{.*}}'insist'{{.*}} failed an assert at {{.*}}
// OTHER-NEXT: 3

// RUN: %on_ours %t exits | xargs | grep -x '1 2 3'
// RUN: %exits 7 %on_ours %t exit_while_compiling

// RUN: %on_ours %t launches 2>&1 | FileCheck %s --check-prefix LAUNCHES --match-full-lines
// LAUNCHES: ptxrt: cannot launch kernel 'count': the grid's x axis is 0, {{.*}}
// LAUNCHES-NEXT: ptxrt: cannot launch kernel 'count': the block has 2048 threads, {{.*}}
// LAUNCHES-NEXT: ptxrt: cannot launch kernel 'reverse': it asks for 65536 bytes of dynamic shared memory, and may have 49152; {{.*}}
// LAUNCHES-NEXT: ptxrt: cudaGraphCreate is not supported by ptxrt's CUDA runtime
// LAUNCHES-NOT: {{.}}

// Through a pipe, stdout is buffered. The last kernel is never waited for.
// RUN: %on_ours %t order > %t.order && seq 0 17 | diff - %t.order

// RUN: %on_ours %t limits 2>&1 | FileCheck %s --check-prefix LIMITS
// LIMITS: ptxrt: malloc returned null, because the heap of 2 MiB

// RUN: %on_ours %t failures 2>&1 | FileCheck %s --check-prefix FAILURES
// FAILURES: Assertion `value == 0` failed.
// FAILURES-NEXT: ptxrt: one of the kernels 'await', 'insist' failed an assert at {{.*}}api.cu
// FAILURES-NEXT: cudaErrorAssert: device-side assert
// FAILURES-COUNT-2: ptxrt: kernel 'count' used a bad address
// FAILURES: 7

// RUN: %on_ours PTXRT_CPU_DEVICES=0 %t none 2>&1 | FileCheck %s --check-prefix NONE
// NONE: ptxrt: no CPU device is available
#include "Inputs/expect.hpp"

#include <cassert>
#include <cstring>
#include <malloc.h>
#include <thread>
#include <vector>

__device__ int table[4] = {1, 2, 3, 4};
namespace nested {
__constant__ int factor;
}
__managed__ int totals[2] = {5, 0};

__global__ void count(int *counter) { atomicAdd(counter, 1); }
__global__ void say(int number) { printf("%d\n", number); }
__global__ void insist(int value) { assert(value == 0); }
__global__ void allocate(size_t size, void **block) { *block = malloc(size); }
__global__ void scale() { table[threadIdx.x] *= nested::factor; }
__global__ void add_to_totals(int index) {
  totals[1] += totals[0];
  atomicAdd(&totals[index], 1);
}
__global__ void await(volatile int *flag) {
  while (*flag == 0) {
  }
}
__global__ void reverse(int *values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

template <class T> T *managed(size_t length = 1) {
  T *values = nullptr;
  OK(cudaMallocManaged(&values, length * sizeof(T)));
  std::memset(static_cast<void *>(values), 0, length * sizeof(T));
  return values;
}

int read(const int *on_device) {
  int value = -1;
  OK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

cudaMemoryType type_of(const void *address) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, address));
  return attributes.type;
}

void memory() {
  int local = 0;
  int *device = &local;
  OK(cudaMalloc(&device, 0));
  EXPECT(device == nullptr);
  OK(cudaFree(nullptr));
  OK(cudaFreeHost(nullptr));
  FAILS(cudaErrorInvalidValue, cudaMalloc(nullptr, 4));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&device, size_t{1} << 60));
  FAILS(cudaErrorInvalidValue, cudaFree(&local));
  FAILS(cudaErrorInvalidValue, cudaMallocManaged(&device, 0));

  int *pinned = nullptr;
  int *mapped = nullptr;
  int *const shared = managed<int>();
  OK(cudaMalloc(&device, 4));
  OK(cudaMallocHost(&pinned, 4));
  EXPECT(type_of(device) == cudaMemoryTypeDevice && type_of(pinned) == cudaMemoryTypeHost);
  EXPECT(type_of(shared) == cudaMemoryTypeManaged && type_of(&local) == cudaMemoryTypeUnregistered);
  std::vector<int> registered(1024);
  OK(cudaHostRegister(registered.data(), 4096, cudaHostRegisterDefault));
  OK(cudaHostGetDevicePointer(&mapped, registered.data(), 0));
  const cudaMemLocation here = {cudaMemLocationTypeDevice, 0};
  OK(cudaMemAdvise(shared, 4, cudaMemAdviseSetPreferredLocation, here));
  OK(cudaMemPrefetchAsync(shared, 4, here, 0));
  OK(cudaMemRangeGetAttribute(&(local = -1), 4, cudaMemRangeAttributePreferredLocation, shared, 4));
  EXPECT(local == 0);
  *pinned = 0;
  for (int *counter : {pinned, mapped, shared}) {
    count<<<2, 3>>>(counter);
  }
  OK(cudaDeviceSynchronize());
  EXPECT(*pinned == 6 && registered[0] == 6 && *shared == 6);
  OK(cudaHostUnregister(registered.data()));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(shared));
  OK(cudaFree(device));
  FAILS(cudaErrorInvalidValue, cudaFree(device));

  cudaMemPool_t pool = nullptr;
  uint64_t used = 0;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocAsync(&device, 4096, nullptr));
  OK(cudaMemsetAsync(device, 1, 4096));
  EXPECT(read(device + 1023) == 0x01010101);
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(used == 4096);
  OK(cudaFreeAsync(device, nullptr));
  OK(cudaStreamSynchronize(nullptr));
}

void copies() {
  char text[] = "abcdefghijklmnopqrstuvwx"; // Two slices of three rows of four.
  char back[25] = {};
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  OK(cudaMemset(nullptr, 0, 0));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(back, text, 4, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(back, nullptr, 4, cudaMemcpyDefault));
  FAILS(cudaErrorInvalidMemcpyDirection, cudaMemcpy(back, text, 4, cudaMemcpyKind(5)));
  OK(cudaMemcpy(back, text, 2, cudaMemcpyHostToHost));
  EXPECT(std::strcmp(back, "ab") == 0);

  cudaPitchedPtr box;
  const cudaExtent whole = {4, 3, 2};
  OK(cudaMalloc3D(&box, whole));
  EXPECT(box.pitch >= 4 && box.xsize == 4 && box.ysize == 3);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {text, 4, 4, 3};
  copy.dstPtr = box;
  copy.extent = whole;
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemset3D(box, '.', {1, 2, 2}));
  OK(cudaMemset2DAsync(static_cast<char *>(box.ptr) + 3, box.pitch, '-', 1, 2));
  OK(cudaMemcpy2D(back, 4, box.ptr, box.pitch, 4, 6, cudaMemcpyDeviceToHost));
  EXPECT(std::strcmp(back, ".bc-.fg-ijkl.nop.rstuvwx") == 0);
  copy = {};
  copy.srcPtr = box;
  copy.srcPos = {1, 1, 1};
  copy.dstPtr = {back, 2, 2, 2};
  copy.extent = {2, 2, 1};
  copy.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3DAsync(&copy));
  OK(cudaStreamSynchronize(nullptr));
  EXPECT(std::strncmp(back, "rsvw", 4) == 0);
  FAILS(cudaErrorInvalidPitchValue,
        cudaMemcpy2D(back, 3, box.ptr, box.pitch, 4, 2, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidValue, cudaMemset(box.ptr, 0, box.pitch * 6 + 1));
}

void symbols() {
  int values[4] = {10};
  size_t size = 0;
  int *address = nullptr;
  OK(cudaMemcpyToSymbol(nested::factor, values, 4));
  OK(cudaMemcpyToSymbolAsync(table, values, 4, 12));
  scale<<<1, 4>>>();
  OK(cudaMemcpyFromSymbol(values, table, sizeof values));
  EXPECT(values[0] == 10 && values[2] == 30 && values[3] == 100);
  OK(cudaGetSymbolSize(&size, table));
  OK(cudaGetSymbolAddress(reinterpret_cast<void **>(&address), table));
  EXPECT(size == 16 && read(address + 1) == 20);
  FAILS(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, values, 8, 12));
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(values, values, 4));
  FAILS(cudaErrorInvalidMemcpyDirection,
        cudaMemcpyToSymbol(table, values, 4, 0, cudaMemcpyDeviceToHost));

  totals[1] = 100;
  add_to_totals<<<1, 1>>>(0);
  OK(cudaMemcpyFromSymbol(values, totals, 8));
  EXPECT(values[0] == 6 && totals[1] == 105);

  // A reset gives every variable its first value again.
  OK(cudaDeviceReset());
  OK(cudaFree(nullptr));
  EXPECT(totals[0] == 5);
  OK(cudaMemcpyFromSymbol(values, table, 4));
  EXPECT(values[0] == 1);
}

void streams() {
  cudaStream_t first, second;
  cudaEvent_t start, end;
  unsigned flags = 0;
  float milliseconds = -1;
  OK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  OK(cudaStreamCreate(&second));
  OK(cudaStreamGetFlags(first, &flags));
  EXPECT(flags == cudaStreamNonBlocking);
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, end));

  int *const flag = managed<int>(2);
  OK(cudaEventRecord(start, first));
  await<<<1, 1, 0, first>>>(flag);
  OK(cudaEventRecord(end, first));
  OK(cudaStreamWaitEvent(second, end));
  count<<<1, 1, 0, second>>>(flag + 1);
  // This first use of the heap must not wait for the kernel that waits for us.
  void **const block = managed<void *>();
  allocate<<<1, 1, 0, second>>>(8, block);
  static cudaError_t in_callback = cudaSuccess;
  OK(cudaStreamAddCallback(
      second,
      [](cudaStream_t, cudaError_t status, void *counter) {
        *static_cast<int *>(counter) *= status == cudaSuccess ? 10 : 0;
        in_callback = cudaDeviceSynchronize();
      },
      flag + 1, 0));
  FAILS(cudaErrorNotReady, cudaStreamQuery(second));
  FAILS(cudaErrorNotReady, cudaEventQuery(end));
  FAILS(cudaErrorNotReady, cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(flag[1] == 0);
  *static_cast<volatile int *>(flag) = 1;
  OK(cudaStreamSynchronize(second));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(flag[1] == 10 && *block != nullptr && milliseconds > 0);
  EXPECT(in_callback == cudaErrorNotPermitted);
  OK(cudaEventDestroy(end));
  OK(cudaStreamDestroy(first));
  FAILS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
}

int launch_within(int *counter) {
  count<<<1, 100>>>(counter);
  return 0;
}

void launches() {
  int *counter = managed<int>();
  void *arguments[] = {static_cast<void *>(&counter)};
  cudaKernel_t handle = nullptr;
  cudaLaunchConfig_t config = {};
  config.gridDim = 2;
  config.blockDim = 2;
  count<<<1, 1>>>(counter + launch_within(counter));
  OK(cudaLaunchKernel(count, 1, 2, arguments));
  OK(cudaLaunchKernelEx(&config, count, counter));
  OK(cudaLaunchCooperativeKernel(count, 1, 8, arguments));
  OK(cudaGetKernel(&handle, count));
  OK(cudaLaunchKernel(static_cast<const void *>(handle), 1, 16, arguments, 0, nullptr));
  EXPECT(read(counter) == 131);

  FAILS(cudaErrorInvalidDeviceFunction, cudaLaunchKernel(launch_within, 1, 1, arguments));
  count<<<0, 1>>>(counter);
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  EXPECT(cudaGetLastError() == cudaSuccess);
  FAILS(cudaErrorInvalidConfiguration, cudaLaunchKernel(count, 1, {1024, 2}, arguments));

  int *const values = managed<int>(2);
  values[0] = 7;
  reverse<<<1, 2, 65536>>>(values);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  reverse<<<1, 2, 65536>>>(values);
  EXPECT(read(values + 1) == 7);

  cudaFuncAttributes attributes;
  const char *name = nullptr;
  int blocks = 0, threads = 0;
  OK(cudaFuncGetAttributes(&attributes, reverse));
  EXPECT(attributes.maxDynamicSharedSizeBytes == 65536 && attributes.maxThreadsPerBlock == 1024);
  EXPECT(attributes.ptxVersion == 90 && attributes.preferredShmemCarveout == -1);
  OK(cudaFuncGetName(&name, count));
  EXPECT(std::strcmp(name, "_Z5countPi") == 0);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 512, 0));
  EXPECT(blocks == 4);
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, count));
  EXPECT(threads == 1024);

  cudaGraph_t graph;
  FAILS(cudaErrorNotSupported, cudaGraphCreate(&graph, 0));
  FAILS(cudaErrorNotSupported, cudaGraphCreate(&graph, 0));
}

/// Kernels print the odd numbers, and the host the even ones after each kind of sync.
void order() {
  int *const value = managed<int>();
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  for (int number = 0; number < 16; number += 2) {
    printf("%d\n", number);
    say<<<1, 1>>>(number + 1);
    OK(cudaEventRecord(event));
    switch (number / 2) {
    case 0:
      OK(cudaDeviceSynchronize());
      break;
    case 1:
      OK(cudaStreamSynchronize(nullptr));
      break;
    case 2:
      OK(cudaEventSynchronize(event));
      break;
    case 3:
      read(value);
      break;
    case 4:
      while (cudaEventQuery(event) == cudaErrorNotReady) {
      }
      break;
    case 5:
      while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
      }
      break;
    case 6:
      OK(cudaFree(value));
      break;
    default:
      OK(cudaLaunchHostFunc(nullptr, [](void *) { printf("16\n"); }, nullptr));
    }
  }
  say<<<1, 1>>>(17);
}

void limits() {
  size_t size = 0;
  void **const block = managed<void *>();
  // A kernel that uses neither the heap nor printf leaves their sizes open.
  count<<<1, 1>>>(managed<int>());
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 200 << 20));
  OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20));
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  OK(cudaDeviceGetLimit(&size, cudaLimitPrintfFifoSize));
  EXPECT(size == 1 << 20);
  OK(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  EXPECT(size == 4096);
  allocate<<<1, 1>>>(150 << 20, block);
  say<<<1, 1>>>(1);
  OK(cudaDeviceSynchronize());
  EXPECT(*block != nullptr);
  FAILS(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 << 20));
  FAILS(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));

  OK(cudaDeviceReset());
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 << 20));
  allocate<<<1, 1>>>(3 << 20, managed<void *>());
}

void failures() {
  void *memory = nullptr;
  int *const flag = managed<int>();
  static cudaError_t in_callback = cudaSuccess;
  insist<<<1, 1>>>(0);
  OK(cudaDeviceSynchronize());
  // The callback must be queued before the failure.
  await<<<1, 1>>>(flag);
  insist<<<1, 1>>>(1);
  OK(cudaStreamAddCallback(
      nullptr, [](cudaStream_t, cudaError_t status, void *) { in_callback = status; }, nullptr, 0));
  *static_cast<volatile int *>(flag) = 1;
  const cudaError_t error = cudaStreamSynchronize(nullptr);
  std::fprintf(stderr, "%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
  EXPECT(cudaGetLastError() == cudaErrorAssert && cudaGetLastError() == cudaErrorAssert);
  EXPECT(in_callback == cudaErrorAssert);
  FAILS(cudaErrorAssert, cudaMalloc(&memory, 4));
  std::thread([] { FAILS(cudaErrorAssert, cudaDeviceSynchronize()); }).join();
  OK(cudaDeviceReset());

  for (int round = 0; round < 2; ++round) {
    count<<<1, 1>>>(nullptr);
    FAILS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
    OK(cudaDeviceReset());
  }
  say<<<1, 1>>>(7);
  OK(cudaDeviceSynchronize());

  EXPECT(std::strcmp(cudaGetErrorString(cudaErrorECCUncorrectable), "ecc uncorrectable") == 0);
  EXPECT(std::strcmp(cudaGetErrorName(cudaError_t(10)), "unrecognized error code") == 0);
}

void devices() {
  int number = -1;
  unsigned flags = 0;
  cudaDeviceProp properties;
  OK(cudaGetDeviceCount(&number));
  EXPECT(number == 1);
  OK(cudaRuntimeGetVersion(&number));
  EXPECT(number == CUDART_VERSION);
  OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(std::strcmp(properties.name, "ptxrt CPU device") == 0 && properties.major == 9);
  EXPECT(properties.warpSize == 32 && properties.maxThreadsDim[2] == 64);
  EXPECT(properties.sharedMemPerBlock == 48 << 10 && properties.managedMemory == 1);
  OK(cudaDeviceGetAttribute(&number, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(number == properties.multiProcessorCount && number > 0);
  OK(cudaChooseDevice(&number, &properties));
  EXPECT(number == 0);
  FAILS(cudaErrorInvalidDevice, cudaSetDevice(1));
  FAILS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, -1));
  FAILS(cudaErrorInvalidValue, cudaGetDevice(nullptr));
  FAILS(cudaErrorInvalidValue, cudaSetDeviceFlags(3));
  OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  OK(cudaGetDeviceFlags(&flags));
  EXPECT(flags == (cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));

  // The runtime follows a context that the program makes with the driver API.
  int (*create)(void **, unsigned, int) = nullptr;
  int (*destroy)(void *) = nullptr;
  void *context = nullptr;
  OK(cudaGetDriverEntryPointByVersion("cuCtxCreate", reinterpret_cast<void **>(&create), 4000, 0));
  OK(cudaGetDriverEntryPointByVersion("cuCtxDestroy", reinterpret_cast<void **>(&destroy), 4000,
                                      0));
  OK(cudaMemcpyToSymbol(table, &(number = 9), 4));
  EXPECT(create(&context, 0, 0) == 0);
  OK(cudaMemcpyFromSymbol(&number, table, 4));
  EXPECT(number == 1 && destroy(context) == 0);
  OK(cudaMemcpyFromSymbol(&number, table, 4));
  EXPECT(number == 9);
}

void several() {
  int *counters[2];
  std::thread threads[6];
  for (int device : {0, 1}) {
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&counters[device], 4));
    OK(cudaMemset(counters[device], 0, 4));
  }
  for (int index = 0; index < 6; ++index) {
    threads[index] = std::thread([=] {
      int device = -1;
      OK(cudaGetDevice(&device));
      EXPECT(device == 0);
      OK(cudaSetDevice(index % 2));
      for (int round = 0; round < 50; ++round) {
        count<<<1, 1 + index % 2, 0, cudaStreamPerThread>>>(counters[index % 2]);
      }
      OK(cudaStreamSynchronize(cudaStreamPerThread));
    });
  }
  for (std::thread &each : threads) {
    each.join();
  }
  EXPECT(read(counters[0]) == 150 && read(counters[1]) == 300);
  OK(cudaMemcpyPeer(counters[1], 1, counters[0], 0, 4));
  EXPECT(read(counters[1]) == 150);

  // Each device has its own __device__ variables, and all share the managed ones.
  int value = 8;
  OK(cudaMemcpyToSymbol(table, &value, 4));
  add_to_totals<<<1, 1>>>(0);
  OK(cudaDeviceSynchronize());
  OK(cudaSetDevice(0));
  add_to_totals<<<1, 1>>>(0);
  OK(cudaMemcpyFromSymbol(&value, table, 4));
  EXPECT(value == 1 && totals[0] == 7 && totals[1] == 11);

  // Another device's objects can be waited for and freed.
  cudaStream_t stream;
  cudaEvent_t event;
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&event));
  count<<<1, 1, 0, stream>>>(counters[0]);
  OK(cudaEventRecord(event, stream));
  OK(cudaSetDevice(1));
  OK(cudaStreamWaitEvent(nullptr, event));
  EXPECT(read(counters[0]) == 151);
  OK(cudaStreamSynchronize(stream));
  OK(cudaStreamDestroy(stream));
  OK(cudaEventDestroy(event));
  OK(cudaFree(counters[0]));
  OK(cudaSetDevice(0));

  // A failure stays on its device.
  count<<<1, 1>>>(nullptr);
  FAILS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  OK(cudaSetDevice(1));
  OK(cudaDeviceSynchronize());
}

void peers() {
  int answer = -1;
  int *remote = nullptr;
  OK(cudaDeviceCanAccessPeer(&answer, 0, 0));
  EXPECT(answer == 0);
  OK(cudaDeviceCanAccessPeer(&answer, 0, 1));
  const bool can_access = answer == 1;
  OK(cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 0, 1));
  EXPECT(answer == can_access);
  FAILS(cudaErrorInvalidDevice, cudaDeviceCanAccessPeer(&answer, 0, 2));
  FAILS(cudaErrorInvalidDevice,
        cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 1, 1));
  FAILS(cudaErrorInvalidDevice, cudaDeviceEnablePeerAccess(0, 0));
  FAILS(cudaErrorInvalidValue, cudaDeviceEnablePeerAccess(1, 1));
  FAILS(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(1));
  FAILS(can_access ? cudaSuccess : cudaErrorPeerAccessUnsupported,
        cudaDeviceEnablePeerAccess(1, 0));

  // Copies between devices need no access.
  int *local = nullptr;
  const int values[4] = {1, 2, 3, 4};
  OK(cudaMalloc(&local, sizeof values));
  OK(cudaMemcpy(local, values, sizeof values, cudaMemcpyHostToDevice));
  OK(cudaSetDevice(1));
  OK(cudaMalloc(&remote, sizeof values));
  cudaMemcpy3DPeerParms column = {};
  column.srcPtr = {local, 8, 8, 2};
  column.srcPos = {4, 0, 0};
  column.dstPtr = {remote, 4, 4, 2};
  column.dstDevice = 1;
  column.extent = {4, 2, 1};
  OK(cudaMemcpy3DPeer(&column));
  OK(cudaMemcpyPeerAsync(remote + 2, 1, local, 0, 4));
  OK(cudaMemcpy(remote + 3, local + 2, 4, cudaMemcpyDeviceToDevice));
  EXPECT(read(remote) == 2 && read(remote + 1) == 4);
  EXPECT(read(remote + 2) == 1 && read(remote + 3) == 3);
}

void pools() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 1};
  cudaMemPool_t own, usual, current;
  FAILS(cudaErrorInvalidDevice, cudaMemPoolCreate(&own, &properties));
  properties.location.id = 0;
  OK(cudaMemPoolCreate(&own, &properties));
  OK(cudaDeviceGetDefaultMemPool(&usual, 0));
  OK(cudaDeviceSetMemPool(0, own));
  OK(cudaDeviceGetMemPool(&current, 0));
  EXPECT(current == own && own != usual);

  void *first, *second;
  uint64_t bytes = 1 << 20;
  OK(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &bytes));
  OK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrReleaseThreshold, &(bytes = 0)));
  EXPECT(bytes == 1 << 20);
  OK(cudaMallocAsync(&first, 1024, nullptr));
  OK(cudaMallocFromPoolAsync(&second, 2048, own, nullptr));
  OK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &bytes));
  EXPECT(bytes == 3072);

  cudaMemAccessFlags flags = cudaMemAccessFlagsProtNone;
  const cudaMemAccessDesc access = {properties.location, cudaMemAccessFlagsProtReadWrite};
  OK(cudaMemPoolSetAccess(own, &access, 1));
  OK(cudaMemPoolGetAccess(&flags, own, &properties.location));
  EXPECT(flags == cudaMemAccessFlagsProtReadWrite);

  OK(cudaFreeAsync(first, nullptr));
  OK(cudaStreamSynchronize(nullptr));
  OK(cudaFree(second));
  OK(cudaMemPoolTrimTo(own, 0));
  OK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrReservedMemCurrent, &bytes));
  EXPECT(bytes == 0);
  FAILS(cudaErrorInvalidValue, cudaMemPoolDestroy(usual));
  OK(cudaMemPoolDestroy(own));
  OK(cudaDeviceGetMemPool(&current, 0));
  EXPECT(current == usual);
}

void stream_attributes() {
  int least = -9, greatest = 9, number = 9;
  unsigned long long ids[2] = {};
  cudaStream_t first, second;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&first, cudaStreamDefault, greatest - 1));
  OK(cudaStreamCreate(&second));
  OK(cudaStreamGetPriority(first, &number));
  EXPECT(greatest <= least && number == greatest);
  OK(cudaStreamGetDevice(first, &(number = 9)));
  OK(cudaStreamGetId(first, &ids[0]));
  OK(cudaStreamGetId(second, &ids[1]));
  EXPECT(number == 0 && ids[0] != ids[1]);

  cudaStreamAttrValue value = {};
  value.syncPolicy = cudaSyncPolicyYield;
  OK(cudaStreamSetAttribute(first, cudaStreamAttributeSynchronizationPolicy, &value));
  OK(cudaStreamCopyAttributes(second, first));
  OK(cudaStreamGetAttribute(second, cudaStreamAttributeSynchronizationPolicy, &(value = {})));
  EXPECT(value.syncPolicy == cudaSyncPolicyYield);

  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  OK(cudaStreamIsCapturing(first, &status));
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  EXPECT(status == cudaStreamCaptureStatusNone && mode == cudaStreamCaptureModeGlobal);
}

/// Device 0 is current while the host waits for kernels of device 1.
void other_device() {
  cudaStream_t stream;
  cudaEvent_t event;
  OK(cudaSetDevice(1));
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&event));
  say<<<1, 1, 0, stream>>>(1);
  OK(cudaEventRecord(event, stream));
  OK(cudaSetDevice(0));
  OK(cudaStreamWaitEvent(nullptr, event));
  OK(cudaDeviceSynchronize());
  printf("2\n");

  OK(cudaSetDevice(1));
  insist<<<1, 1, 0, stream>>>(1);
  OK(cudaSetDevice(0));
  FAILS(cudaErrorAssert, cudaStreamSynchronize(stream));
  OK(cudaDeviceSynchronize());
  printf("3\n");
}

template <int number> __global__ void say_late() { printf("%d\n", number); }

/// Both handlers compile a kernel, and the older one runs after the library's own.
void exits() {
  int devices = 0;
  OK(cudaGetDeviceCount(&devices));
  std::atexit([] { say_late<3><<<1, 1>>>(); });
  OK(cudaSetDevice(0));
  std::atexit([] { say_late<2><<<1, 1>>>(); });
  say<<<1, 1>>>(1);
}

/// The first launches take a while, and LLVM's objects must outlive them.
void exit_while_compiling() {
  OK(cudaSetDevice(0));
  std::thread([] {
    for (void **block = nullptr; cudaMalloc(&block, 8) == cudaSuccess;) {
      allocate<<<1, 1>>>(8, block);
      reverse<<<1, 1, 4>>>(reinterpret_cast<int *>(block));
    }
  }).detach();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  std::exit(7);
}

// Its command fixes the engine, as a later switch to optimised code takes memory once.
void flat() {
  int *const counter = managed<int>();
  const auto bytes_after = [&](int launches) {
    for (int each = 0; each < launches; ++each) {
      count<<<1, 1, 0, cudaStreamPerThread>>>(counter);
    }
    // Not a sync of the device, at which the library might forget what it has gathered.
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    return mallinfo2().uordblks;
  };
  const size_t before = bytes_after(5000);
  EXPECT(bytes_after(100000) < before + 400000 && read(counter) == 105000);
}

void none() {
  int number = -1;
  FAILS(cudaErrorNoDevice, cudaGetDeviceCount(&number));
  EXPECT(number == 0);
  say<<<1, 1>>>(0);
  EXPECT(cudaGetLastError() == cudaErrorNoDevice);
}

int main(int, char **argv) {
#define PART(name) std::make_pair(#name, name)
  for (const auto &[name, part] :
       {PART(memory), PART(copies), PART(symbols), PART(streams), PART(launches), PART(order),
        PART(limits), PART(failures), PART(devices), PART(several), PART(flat), PART(none),
        PART(peers), PART(pools), PART(stream_attributes), PART(other_device), PART(exits),
        PART(exit_while_compiling)}) {
    if (std::strcmp(name, argv[1]) == 0) {
      part();
      return 0;
    }
  }
  return 98;
}
