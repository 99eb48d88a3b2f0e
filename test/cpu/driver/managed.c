// The host and every device load and store managed memory directly.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=2 %t %S/Inputs/counters.ptx | FileCheck %s
// CHECK: at offset 32 of a 32-byte allocation
// CHECK: at offset 0 of a 4-byte allocation that was freed
//
// The checker takes the host's stores as initialised, and still finds a race between threads.
// RUN: %on_cpu_driver PTXRT_CPU_DEVICES=2 PTXRT_CPU_CHECK=1 %t %S/Inputs/counters.ptx 2>%t.err
// RUN: FileCheck %s --check-prefix=FOUND --implicit-check-not='check of' < %t.err
// FOUND: check of kernel 'bump': {{.*}}
// FOUND: check of kernel 'bump': {{.*}}
// FOUND: check of kernel 'collide': {{.*}}race
#include "Inputs/expect.h"

#include <cuda.h>

static const char *path;

struct loaded {
  CUcontext context;
  CUfunction bump, collide;
  CUdeviceptr total;
};

static struct loaded load_on(CUdevice device) {
  struct loaded result;
  CUmodule module;
  OK(cuCtxCreate(&result.context, NULL, 0, device));
  OK(cuModuleLoad(&module, path));
  OK(cuModuleGetFunction(&result.bump, module, "bump"));
  OK(cuModuleGetFunction(&result.collide, module, "collide"));
  OK(cuModuleGetGlobal(&result.total, NULL, module, "total"));
  return result;
}

static CUresult launch(CUfunction kernel, unsigned threads, CUstream stream, CUdeviceptr words) {
  void *parameters[] = {&words};
  return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, parameters, NULL);
}

static CUdeviceptr allocate(size_t size) {
  CUdeviceptr memory = 0;
  OK(cuMemAllocManaged(&memory, size, CU_MEM_ATTACH_GLOBAL));
  return memory;
}

static void print_failure(void) {
  const char *text = "";
  const CUresult status = cuCtxSynchronize();
  EXPECT(status != CUDA_SUCCESS);
  OK(cuGetErrorString(status, &text));
  puts(text);
}

static int range(CUmem_range_attribute which, CUdeviceptr start, size_t size) {
  int value = 99;
  OK(cuMemRangeGetAttribute(&value, sizeof value, which, start, size));
  return value;
}

static void advice(void) {
  const CUmemLocation host = {CU_MEM_LOCATION_TYPE_HOST}, second = {CU_MEM_LOCATION_TYPE_DEVICE, 1},
                      absent = {CU_MEM_LOCATION_TYPE_DEVICE, 2};
  const CUdeviceptr pages = allocate(8192);
  OK(cuMemAdvise(pages + 10, 1, CU_MEM_ADVISE_SET_READ_MOSTLY, host));
  EXPECT(range(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, pages, 4096) == 1);
  EXPECT(range(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, pages, 4097) == 0);
  OK(cuMemAdvise(pages, 8192, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, host));
  EXPECT(range(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, pages, 8192) == CU_DEVICE_CPU);
  OK(cuMemPrefetchAsync(pages, 4096, second, 0, NULL));
  EXPECT(range(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, pages, 1) == 1);
  EXPECT(range(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, pages, 8192) == CU_DEVICE_INVALID);
  int devices[2];
  OK(cuMemAdvise(pages, 8192, CU_MEM_ADVISE_SET_ACCESSED_BY, second));
  OK(cuMemRangeGetAttribute(devices, sizeof devices, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, pages, 1));
  EXPECT(devices[0] == 1 && devices[1] == CU_DEVICE_INVALID);

  CUdeviceptr plain = 0;
  OK(cuMemAlloc(&plain, 4));
  FAILS(INVALID_VALUE, cuMemPrefetchAsync(plain, 4, host, 0, NULL));
  FAILS(INVALID_VALUE, cuMemPrefetchAsync(pages, 8193, host, 0, NULL));
  FAILS(INVALID_DEVICE, cuMemPrefetchAsync(pages, 1, absent, 0, NULL));
  FAILS(INVALID_VALUE, cuMemAllocManaged(&plain, 4, 0));
  OK(cuStreamAttachMemAsync(NULL, pages, 0, CU_MEM_ATTACH_HOST));
  FAILS(INVALID_VALUE, cuStreamAttachMemAsync(NULL, pages, 0, CU_MEM_ATTACH_SINGLE));
  OK(cuMemFree(pages));
  EXPECT(range(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, allocate(8192), 1) == 0);
}

int main(int count, char **arguments) {
  path = arguments[count - 1];
  OK(cuInit(0));
  const struct loaded first = load_on(0);
  advice();

  const CUdeviceptr memory = allocate(32);
  unsigned *words = (unsigned *)memory, *total = (unsigned *)first.total;
  for (unsigned at = 0; at < 8; ++at) {
    words[at] = at;
  }
  *total += 1000;
  OK(launch(first.bump, 8, NULL, memory));
  OK(cuCtxSynchronize());
  EXPECT(words[0] == 1 && words[7] == 8 && *total == 1100 + 28);

  // A plain copy or fill has ended when it returns.
  const CUdeviceptr large = allocate(16 << 20);
  OK(cuMemsetD32(large, 7, 4 << 20));
  EXPECT(((unsigned *)large)[(4 << 20) - 1] == 7);
  OK(cuMemcpyDtoD(large + (8 << 20), memory, 32));
  EXPECT(((unsigned *)large)[(2 << 20) + 7] == 8);

  // A later context sees the memory too, and may free it. So it is for portable pinned memory.
  unsigned *pinned = NULL, flags = 0;
  OK(cuMemHostAlloc((void **)&pinned, 4, CU_MEMHOSTALLOC_PORTABLE));
  *pinned = 5;
  const struct loaded second = load_on(1);
  OK(launch(second.bump, 8, NULL, memory));
  OK(launch(second.bump, 1, NULL, (CUdeviceptr)pinned));
  OK(cuCtxSynchronize());
  OK(cuMemHostGetFlags(&flags, pinned));
  EXPECT(words[7] == 9 && *pinned == 6 && (flags & CU_MEMHOSTALLOC_PORTABLE) != 0);
  OK(cuMemFreeHost(pinned));
  OK(cuMemFree(large));
  FAILS(INVALID_VALUE, cuMemFree(large));
  FAILS(INVALID_VALUE, cuMemFree(first.total));
  FAILS(PEER_ACCESS_UNSUPPORTED, cuCtxEnablePeerAccess(first.context, 0));

  unsigned is_managed = 0;
  int device = 9;
  void *on_host = NULL, *answers[] = {&is_managed, &device, (void *)&on_host};
  CUpointer_attribute which[] = {CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_HOST_POINTER};
  OK(cuPointerGetAttributes(3, which, answers, memory + 4));
  EXPECT(is_managed == 1 && device == 0 && on_host == words + 1);

  const CUdeviceptr word = allocate(4);
  OK(launch(second.bump, 9, NULL, memory));
  print_failure();

  // It ends with the context that allocated it.
  OK(cuCtxDestroy(second.context));
  OK(launch(first.bump, 1, NULL, word));
  print_failure();

  if (getenv("PTXRT_CPU_CHECK") != NULL) {
    const struct loaded third = load_on(0);
    OK(launch(third.collide, 64, NULL, allocate(4)));
    print_failure();
  }
}
