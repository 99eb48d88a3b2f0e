// All blocks of a cooperative launch are resident at once, up to what the occupancy calculator
// says.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t
// RUN: %on_cpu_driver PTXRT_CPU_ENGINE=quick %t %S/Inputs/counters.ptx
// RUN: %on_cpu_driver PTXRT_CPU_ENGINE=loops %t %S/Inputs/counters.ptx
// RUN: %on_cpu_driver PTXRT_CPU_CHECK=1 PTXRT_CPU_SEED=1 %t %S/Inputs/counters.ptx
#include "Inputs/expect.h"

#include <cuda.h>

int main(int count, char **arguments) {
  CUcontext context;
  CUmodule module;
  CUfunction meet;
  CUdeviceptr total;
  OK(cuInit(0));
  OK(cuCtxCreate(&context, NULL, 0, 0));
  OK(cuModuleLoad(&module, arguments[count - 1]));
  OK(cuModuleGetFunction(&meet, module, "meet"));
  OK(cuModuleGetGlobal(&total, NULL, module, "total"));

  const unsigned shared = 40 << 10;
  int each = 0, multiprocessors = 0;
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 1, shared));
  OK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
  const unsigned blocks = each * multiprocessors;
  FAILS(COOPERATIVE_LAUNCH_TOO_LARGE,
        cuLaunchCooperativeKernel(meet, blocks + 1, 1, 1, 1, 1, 1, shared, NULL, NULL));
  // Each launch has a workspace of its own.
  OK(cuLaunchCooperativeKernel(meet, blocks, 1, 1, 1, 1, 1, shared, NULL, NULL));
  OK(cuLaunchCooperativeKernel(meet, 3, 1, 1, 1, 1, 1, 0, NULL, NULL));
  OK(cuCtxSynchronize());
  EXPECT(blocks == 660 && *(unsigned *)total == 100 + blocks * blocks + 3 * 3);

  // Any other launch has none.
  OK(cuLaunchKernel(meet, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
  FAILS(ILLEGAL_ADDRESS, cuCtxSynchronize());
}
