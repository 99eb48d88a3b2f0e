// The occupancy calls agree with the toolkit's calculator, given what the driver says of the device
// and the kernel.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t && %on_cpu_driver %t
#include "Inputs/expect.h"

#include <cuda.h>
#include <cuda_occupancy.h>

static const char ptx[] = ".version 7.0 .target sm_75 .address_size 64 .entry k() .maxntid 1000 {"
                          ".shared .b8 tile[3000]; st.shared.b8 [tile], 1; }";

static CUfunction kernel;
static cudaOccDeviceProp device;
static cudaOccFuncAttributes code = {.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                     .numBlockBarriers = 1};
static cudaOccDeviceState state;

static int of_device(CUdevice_attribute which) {
  int value = 0;
  OK(cuDeviceGetAttribute(&value, which, 0));
  return value;
}

static int of_kernel(CUfunction_attribute which) {
  int value = 0;
  OK(cuFuncGetAttribute(&value, which, kernel));
  return value;
}

static int calculated(int threads, size_t shared) {
  cudaOccResult result = {0};
  EXPECT(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &code, &state, threads,
                                                 shared) == CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

static size_t shared_for(int threads) { return (size_t)threads * 150; }

static void compare(int carveout, int most_shared) {
  OK(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, carveout));
  OK(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most_shared));
  state.carveoutConfig = carveout;
  code.maxDynamicSharedSizeBytes = most_shared;
  for (int threads = 1; threads <= 1000; threads += 37) {
    int blocks = -1;
    for (size_t shared = 0; shared < 240000; shared += shared / 4 + 333) {
      OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared));
      EXPECT(blocks == calculated(threads, shared));
    }
    size_t room = 0;
    OK(cuOccupancyAvailableDynamicSMemPerBlock(&room, kernel, 2, threads));
    EXPECT(calculated(threads, room) >= 2 && calculated(threads, room + 1) < 2);
  }
  int grid[2] = {0}, block[2] = {0};
  OK(cuOccupancyMaxPotentialBlockSize(grid, block, kernel, shared_for, 0, 0));
  cudaOccMaxPotentialOccupancyBlockSize(grid + 1, block + 1, &device, &code, &state, shared_for, 0);
  EXPECT(grid[0] == grid[1] && block[0] == block[1] && block[0] != 0);
}

int main(void) {
  CUcontext context;
  CUmodule module;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  OK(cuModuleLoadData(&module, ptx));
  OK(cuModuleGetFunction(&kernel, module, "k"));
  device = (cudaOccDeviceProp){of_device(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                               of_device(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
                               of_device(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
                               of_device(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                               of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                               of_device(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)};
  code.maxThreadsPerBlock = of_kernel(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  code.numRegs = of_kernel(CU_FUNC_ATTRIBUTE_NUM_REGS);
  code.sharedSizeBytes = of_kernel(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  compare(-1, 40000);
  compare(-1, 220000);
  compare(30, 220000);
  compare(1, 100000);

  int grid = 0, block = 0;
  OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, kernel, NULL, 0, 100));
  EXPECT(block == 100);
  FAILS(INVALID_VALUE, cuOccupancyMaxActiveBlocksPerMultiprocessor(&grid, kernel, 0, 0));
}
