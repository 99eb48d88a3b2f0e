// PTXRT_CPU_DEVICES shows several devices, each with its own memory and primary context.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=3 %t | FileCheck %s --match-full-lines
// CHECK:      3 devices
// CHECK-NEXT: device 0 has 1000 bytes in use, and holds 42
// CHECK-NEXT: device 1 has 2000 bytes in use, and holds 42
// CHECK-NEXT: device 2 has 3000 bytes in use, and holds 42
//
// RUN: %on_cpu_driver %t | grep -x '1 devices'
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=0 %t | grep -x '100: PTXRT_CPU_DEVICES is 0'
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=2x %t | grep "^1: .* is '2x', and must be a number from 0 to 64"
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=65 %t | grep "^1: .* is '65'"
#include "Inputs/expect.h"

#include <cuda.h>

int main(void) {
  const CUresult started = cuInit(0);
  if (started != CUDA_SUCCESS) {
    const char *text;
    OK(cuGetErrorString(started, &text));
    printf("%d: %s\n", started, text);
    return 0;
  }
  int count;
  OK(cuDeviceGetCount(&count));
  printf("%d devices\n", count);

  CUcontext previous = NULL;
  CUdeviceptr previous_memory = 0;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUcontext context;
    CUdeviceptr memory;
    OK(cuDevicePrimaryCtxRetain(&context, ordinal));
    OK(cuCtxSetCurrent(context));
    OK(cuMemAlloc(&memory, 1000 * (ordinal + 1)));
    OK(previous == NULL ? cuMemsetD32(memory, 42, 1)
                        : cuMemcpyPeer(memory, context, previous_memory, previous, 4));
    CUdevice device;
    size_t free_bytes, total_bytes;
    unsigned word;
    OK(cuCtxGetDevice(&device));
    OK(cuMemGetInfo(&free_bytes, &total_bytes));
    OK(cuMemcpyDtoH(&word, memory, 4));
    printf("device %d has %zu bytes in use, and holds %u\n", device, total_bytes - free_bytes,
           word);
    previous = context;
    previous_memory = memory;
  }
  CUdevice beyond;
  return cuDeviceGet(&beyond, count) == CUDA_ERROR_INVALID_DEVICE ? 0 : 1;
}
