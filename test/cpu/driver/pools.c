// Stream-ordered allocation, and the bound on how far the host runs ahead of a stream.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t && %on_cpu_driver %t %S/Inputs/counters.ptx | FileCheck %s
// CHECK: at offset 0 of a 4-byte allocation that was freed
#include "Inputs/expect.h"

#include <cuda.h>
#include <pthread.h>
#include <unistd.h>

static CUresult launch(CUfunction kernel, unsigned threads, CUstream stream, CUdeviceptr words) {
  void *parameters[] = {&words};
  return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, parameters, NULL);
}

static _Atomic int is_open;
static void hold(void *unused) {
  (void)unused;
  while (!is_open) {
    usleep(1000);
  }
}

static cuuint64_t bytes_of(CUmemoryPool pool, CUmemPool_attribute which) {
  cuuint64_t bytes = 99;
  OK(cuMemPoolGetAttribute(pool, which, &bytes));
  return bytes;
}

static void own_pool(CUmemoryPool usual, CUstream stream) {
  CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                               .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0},
                               .maxSize = 1000};
  CUmemoryPool pool = NULL, found = NULL;
  CUdeviceptr memory = 0, other = 0;
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuDeviceSetMemPool(0, pool));
  OK(cuMemAllocAsync(&memory, 600, stream));
  FAILS(OUT_OF_MEMORY, cuMemAllocFromPoolAsync(&other, 600, pool, stream));
  OK(cuPointerGetAttribute((void *)&found, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, memory + 1));
  EXPECT(found == pool && bytes_of(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT) == 600);

  // Its allocations outlive it.
  OK(cuMemPoolDestroy(pool));
  OK(cuDeviceGetMemPool(&found, 0));
  EXPECT(found == usual);
  OK(cuMemsetD8(memory, 0, 600));
  OK(cuMemFree(memory));
  FAILS(INVALID_VALUE, cuMemPoolTrimTo(pool, 0));
  FAILS(INVALID_VALUE, cuMemPoolDestroy(usual));
  properties.handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  FAILS(NOT_SUPPORTED, cuMemPoolCreate(&pool, &properties));
}

static _Atomic int submitted;
static void *open_when_full(void *unused) {
  while (submitted < 4000) {
    usleep(1000);
  }
  usleep(100000);
  EXPECT(submitted <= 4096);
  is_open = 1;
  return unused;
}

static void backlog(CUstream stream) {
  CUdeviceptr word = 0;
  pthread_t opener;
  is_open = 0;
  OK(cuMemAlloc(&word, 4));
  OK(cuLaunchHostFunc(stream, hold, NULL));
  pthread_create(&opener, NULL, open_when_full, NULL);
  for (; submitted < 5000; ++submitted) {
    OK(cuMemsetD32Async(word, submitted, 1, stream));
  }
  pthread_join(opener, NULL);
  unsigned last = 0;
  OK(cuMemcpyDtoH(&last, word, 4));
  EXPECT(last == 4999);
}

int main(int count, char **arguments) {
  CUcontext context;
  CUmodule module;
  CUfunction bump;
  CUstream stream;
  CUmemoryPool pool;
  OK(cuInit(0));
  OK(cuCtxCreate(&context, NULL, 0, 0));
  OK(cuModuleLoad(&module, arguments[count - 1]));
  OK(cuModuleGetFunction(&bump, module, "bump"));
  OK(cuStreamCreate(&stream, 0));
  OK(cuDeviceGetDefaultMemPool(&pool, 0));

  // The stream is held, so none of these calls may wait, and the free must come after the kernel.
  CUdeviceptr memory = 0;
  unsigned *result = NULL;
  OK(cuMemAllocHost((void **)&result, 4));
  OK(cuLaunchHostFunc(stream, hold, NULL));
  OK(cuMemAllocAsync(&memory, 4, stream));
  OK(cuMemsetD32Async(memory, 41, 1, stream));
  OK(launch(bump, 1, stream, memory));
  OK(cuMemcpyDtoHAsync(result, memory, 4, stream));
  OK(cuMemFreeAsync(memory, stream));
  FAILS(INVALID_VALUE, cuMemFreeAsync(memory, stream));
  is_open = 1;
  OK(cuStreamSynchronize(stream));
  EXPECT(*result == 42 && bytes_of(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT) == 0 &&
         bytes_of(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH) == 4);

  cuuint64_t bytes = 1 << 20;
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes));
  EXPECT(bytes_of(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) == bytes);
  FAILS(INVALID_VALUE, cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &bytes));
  own_pool(pool, stream);
  backlog(stream);

  // Together these are more than the device has.
  for (int round = 0; round < 100; ++round) {
    CUdeviceptr large = 0;
    OK(cuMemAllocAsync(&large, 1 << 30, stream));
    OK(cuMemFreeAsync(large, stream));
  }

  const char *text = "";
  OK(launch(bump, 1, stream, memory));
  FAILS(ILLEGAL_ADDRESS, cuStreamSynchronize(stream));
  OK(cuGetErrorString(CUDA_ERROR_ILLEGAL_ADDRESS, &text));
  puts(text);
}
