// The CUDA programming guide lets copies, waits and events go to another device's stream.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=2 %t | grep -x 42
#include "Inputs/expect.h"

#include <cuda.h>

int main(void) {
  CUcontext contexts[2];
  CUstream streams[2];
  CUevent events[2];
  CUdeviceptr words[2];
  OK(cuInit(0));
  for (int device = 1; device >= 0; --device) {
    OK(cuDevicePrimaryCtxRetain(&contexts[device], device));
    OK(cuCtxSetCurrent(contexts[device]));
    OK(cuStreamCreate(&streams[device], CU_STREAM_NON_BLOCKING));
    OK(cuEventCreate(&events[device], 0));
    OK(cuMemAlloc(&words[device], 4));
  }
  OK(cuMemsetD32Async(words[0], 42, 1, streams[0]));
  OK(cuEventRecord(events[0], streams[0]));
  OK(cuStreamWaitEvent(streams[1], events[0], 0));
  OK(cuMemcpyPeerAsync(words[1], contexts[1], words[0], contexts[0], 4, streams[1]));
  OK(cuEventRecord(events[1], streams[1]));
  OK(cuEventSynchronize(events[1]));
  unsigned word = 0;
  OK(cuMemcpyAsync((CUdeviceptr)&word, words[1], 4, streams[1]));
  printf("%u\n", word);
  // An event and its stream must be of one context.
  return cuEventRecord(events[0], streams[1]) == CUDA_ERROR_INVALID_HANDLE ? 0 : 1;
}
