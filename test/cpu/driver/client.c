// An ordinary driver-API program, which knows nothing of ptxrt.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t && %on_cpu_driver %t %S/../Inputs/scale.ptx | FileCheck %s --match-full-lines
#include "Inputs/expect.h"

#include <cuda.h>

static void show(const char *what, CUresult status) {
  const char *name = NULL;
  const char *text = NULL;
  cuGetErrorName(status, &name);
  cuGetErrorString(status, &text);
  printf("%s: %s: %s\n", what, name, text);
}

static void too_late(void) { show("older handler", cuCtxSynchronize()); }
static void in_time(void) { show("newer handler", cuCtxSynchronize()); }

int main(int count, char **arguments) {
  CUdevice device;
  atexit(too_late);
  show("early", cuDeviceGet(&device, 0));
  // CHECK: early: CUDA_ERROR_NOT_INITIALIZED: cuInit has not been called, or it failed
  OK(cuInit(0));
  atexit(in_time);

  CUcontext context;
  CUmodule module;
  CUfunction scale;
  OK(cuDeviceGet(&device, 0));
#if CUDA_VERSION >= 13000
  OK(cuCtxCreate(&context, NULL, CU_CTX_SCHED_BLOCKING_SYNC, device));
#else
  OK(cuCtxCreate(&context, CU_CTX_SCHED_BLOCKING_SYNC, device));
#endif
  OK(cuModuleLoad(&module, arguments[count - 1]));
  OK(cuModuleGetFunction(&scale, module, "scale"));

  int warp, managed, threads, target;
  OK(cuDeviceGetAttribute(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
  OK(cuDeviceGetAttribute(&managed, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, device));
  OK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, scale));
  OK(cuFuncGetAttribute(&target, CU_FUNC_ATTRIBUTE_PTX_VERSION, scale));
  printf("warp %d, managed %d, threads %d, target %d\n", warp, managed, threads, target);
  // CHECK-NEXT: warp 32, managed 1, threads 128, target 75

  unsigned words[3] = {1, 2, 3};
  unsigned factor = 7;
  CUdeviceptr memory;
  void *parameters[] = {&memory, &factor};
  OK(cuMemAlloc(&memory, sizeof words));
  OK(cuMemcpyHtoD(memory, words, sizeof words));
  OK(cuLaunchKernel(scale, 1, 1, 1, 3, 1, 1, 0, NULL, parameters, NULL));
  OK(cuMemcpyDtoH(words, memory, sizeof words));
  printf("%u %u %u\n", words[0], words[1], words[2]);
  // CHECK-NEXT: 1007 1014 1021

  CUdeviceptr start;
  size_t size;
  CUmemorytype type;
  OK(cuMemGetAddressRange(&start, &size, memory + 5));
  OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory + 5));
  printf("%d %zu %d\n", start == memory, size, type == CU_MEMORYTYPE_DEVICE);
  // CHECK-NEXT: 1 12 1

  CUgraph graph;
  show("graph", cuGraphCreate(&graph, 0));
  // CHECK-NEXT: graph: CUDA_ERROR_NOT_SUPPORTED: the CPU device does not support this

  OK(cuLaunchKernel(scale, 1, 1, 1, 4, 1, 1, 0, NULL, parameters, NULL));
  show("overrun", cuCtxSynchronize());
  // CHECK-NEXT: overrun: CUDA_ERROR_ILLEGAL_ADDRESS: {{.*}} at offset 12 of a 12-byte allocation
  OK(cuCtxDestroy(context));
  // CHECK-NEXT: newer handler: CUDA_ERROR_INVALID_CONTEXT: {{.*}}
  // CHECK-NEXT: older handler: CUDA_ERROR_DEINITIALIZED: {{.*}}
}
