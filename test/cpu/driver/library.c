// A library loads with no context, and each context that uses it gets a module.
// REQUIRES: cuda-headers
// RUN: %driver_client -o %t && %on_cpu_driver PTXRT_CPU_DEVICES=2 %t %S/Inputs/counters.ptx
#include "Inputs/expect.h"

#include <cuda.h>
#include <string.h>

static const CUfunction_attribute max_shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

static CUresult launch(CUfunction kernel, unsigned threads, unsigned shared) {
  return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, shared, NULL, NULL, NULL);
}

static unsigned launches(CUlibrary library) {
  CUdeviceptr address = 0;
  unsigned value = 0;
  OK(cuLibraryGetGlobal(&address, NULL, library, "launches"));
  OK(cuMemcpyDtoH(&value, address, sizeof value));
  return value;
}

static void use_device(CUdevice device) {
  CUcontext context;
  OK(cuDevicePrimaryCtxRetain(&context, device));
  OK(cuCtxSetCurrent(context));
}

static void without_context(CUlibrary library) {
  CUkernel kernels[5] = {0}, bump = NULL;
  CUlibrary owner = NULL;
  unsigned count = 0;
  const char *name = "";
  size_t offset = 1, size = 0;
  OK(cuLibraryGetKernelCount(&count, library));
  OK(cuLibraryEnumerateKernels(kernels, 5, library));
  OK(cuLibraryGetKernel(&bump, library, "bump"));
  OK(cuKernelGetName(&name, kernels[2]));
  OK(cuKernelGetLibrary(&owner, bump));
  OK(cuKernelGetParamInfo(bump, 0, &offset, &size));
  EXPECT(count == 4 && kernels[0] == bump && kernels[4] == NULL && strcmp(name, "count") == 0);
  EXPECT(owner == library && offset == 0 && size == 8);

  CUfunction function;
  FAILS(NOT_FOUND, cuLibraryGetKernel(&bump, library, "total"));
  FAILS(NOT_FOUND, cuLibraryGetManaged(NULL, &size, library, "launches"));
  FAILS(INVALID_CONTEXT, cuKernelGetFunction(&function, bump));

  char log[100] = "";
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  FAILS(INVALID_PTX, cuLibraryLoadData(&owner, "\n?", keys, values, 2, NULL, NULL, 0));
  EXPECT(strstr(log, "line 2") != NULL);
}

int main(int count, char **arguments) {
  CUlibrary library;
  CUkernel kernel;
  CUdeviceptr total;
  OK(cuInit(0));
  OK(cuLibraryLoadFromFile(&library, arguments[count - 1], NULL, NULL, 0, NULL, NULL, 0));
  without_context(library);
  OK(cuLibraryGetKernel(&kernel, library, "count"));
  OK(cuLibraryGetManaged(&total, NULL, library, "total"));
  OK(cuKernelSetAttribute(max_shared, 60000, kernel, 1));

  // Each context has its own global variables, and all share the managed ones.
  use_device(0);
  OK(launch((CUfunction)kernel, 3, 0));
  FAILS(INVALID_VALUE, launch((CUfunction)kernel, 1, 60000));
  EXPECT(launches(library) == 3);
  use_device(1);
  CUfunction function, listed[4];
  OK(cuKernelGetFunction(&function, kernel));
  OK(launch(function, 5, 60000));
  EXPECT(launches(library) == 5 && *(unsigned *)total == 108);

  // A function follows its kernel's attribute, until it is given its own.
  int of_function = 0, of_kernel = 0;
  OK(cuKernelSetAttribute(max_shared, 70000, kernel, 1));
  OK(cuFuncGetAttribute(&of_function, max_shared, function));
  EXPECT(of_function == 70000);
  OK(cuFuncSetAttribute(function, max_shared, 100));
  OK(cuKernelSetAttribute(max_shared, 80000, kernel, 1));
  OK(cuFuncGetAttribute(&of_function, max_shared, function));
  OK(cuKernelGetAttribute(&of_kernel, max_shared, kernel, 1));
  EXPECT(of_function == 100 && of_kernel == 80000);

  CUmodule module, owner;
  OK(cuLibraryGetModule(&module, library));
  OK(cuFuncGetModule(&owner, function));
  OK(cuModuleEnumerateFunctions(listed, 4, module));
  EXPECT(owner == module && listed[2] == function);
  FAILS(NOT_PERMITTED, cuModuleUnload(module));

  // It outlives a reset of the device.
  OK(cuDevicePrimaryCtxReset(1));
  use_device(1);
  OK(launch((CUfunction)kernel, 2, 0));
  EXPECT(launches(library) == 2 && *(unsigned *)total == 110);

  OK(cuKernelGetFunction(&function, kernel));
  OK(cuLibraryUnload(library));
  FAILS(INVALID_HANDLE, launch(function, 1, 0));
  FAILS(INVALID_HANDLE, launch((CUfunction)kernel, 1, 0));
  FAILS(INVALID_HANDLE, cuLibraryUnload(library));
}
