// Just enough of cudart, on the driver API, for a program's objects to run on the CPU device. Like
// cudart, it loads a module at its first use, and ends its context in an exit handler. It is host
// code, and takes each unit's PTX from a fat binary that is not compressed.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <map>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace {

struct unit {
  const char *ptx;
  CUmodule module = nullptr;
};

struct symbol {
  unit *owner;
  const char *name;
};

struct registry {
  std::map<const void *, symbol> by_host_address;
  bool has_context = false;
  cudaError_t last_error = cudaSuccess;
  dim3 grid, block;
};

/// Units register before this file's static variables would be made.
registry &state() {
  static auto *const only = new registry;
  return *only;
}

/// The two APIs share the numbers of their errors.
cudaError_t record_error(CUresult result) {
  const auto error = static_cast<cudaError_t>(result);
  return error == cudaSuccess ? error : state().last_error = error;
}

void start() {
  if (!std::exchange(state().has_context, true)) {
    CUcontext context = nullptr;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    std::atexit([] {
      // Output that is not delivered by now is lost.
      std::fflush(nullptr);
      close(STDOUT_FILENO);
      cudaDeviceReset();
    });
  }
}

const symbol &loaded(const void *host_address) {
  start();
  const symbol &found = state().by_host_address.at(host_address);
  if (found.owner->module == nullptr && cuModuleLoadDataEx(&found.owner->module, found.owner->ptx,
                                                           0, nullptr, nullptr) != CUDA_SUCCESS) {
    std::abort();
  }
  return found;
}

} // namespace

extern "C" {

unit *__cudaRegisterFatBinary(const void *wrapper) {
  // Each of the two headers has what is needed here in its second eight bytes.
  const char *const fat_binary = static_cast<const char *const *>(wrapper)[1];
  const std::string_view bytes(fat_binary, reinterpret_cast<const uint64_t *>(fat_binary)[1]);
  return new unit{&bytes.at(bytes.find("\n.version "))};
}
void __cudaRegisterFatBinaryEnd(unit * /*owner*/) {}
void __cudaUnregisterFatBinary(unit * /*owner*/) {}
char __cudaInitModule(unit * /*owner*/) { return 0; }

void __cudaRegisterFunction(unit *owner, const void *stub, char * /*unused*/, const char *name) {
  state().by_host_address[stub] = {owner, name};
}
void __cudaRegisterVar(unit *owner, const void *shadow, char * /*unused*/, const char *name) {
  state().by_host_address[shadow] = {owner, name};
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t /*shared*/, void * /*stream*/) {
  state().grid = grid;
  state().block = block;
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
  *grid = state().grid;
  *block = state().block;
  *shared = 0;
  *stream = nullptr;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream) {
  const symbol &kernel = loaded(func);
  CUfunction function = nullptr;
  const CUresult found = cuModuleGetFunction(&function, kernel.owner->module, kernel.name);
  return record_error(found != CUDA_SUCCESS
                          ? found
                          : cuLaunchKernel(function, gridDim.x, gridDim.y, gridDim.z, blockDim.x,
                                           blockDim.y, blockDim.z, sharedMem, stream, args,
                                           nullptr));
}

// nvcc launches in two steps.
cudaError_t __cudaGetKernel(const void **kernel, const void *stub) {
  *kernel = stub;
  return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
  const auto &variable = loaded(symbol);
  return record_error(cuModuleGetGlobal(reinterpret_cast<CUdeviceptr *>(devPtr), nullptr,
                                        variable.owner->module, variable.name));
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  start();
  return record_error(cuMemAlloc(reinterpret_cast<CUdeviceptr *>(devPtr), size));
}

cudaError_t cudaFree(void *devPtr) {
  start();
  return devPtr == nullptr ? cudaSuccess
                           : record_error(cuMemFree(reinterpret_cast<CUdeviceptr>(devPtr)));
}

cudaError_t cudaDeviceSynchronize() { return record_error(cuCtxSynchronize()); }

cudaError_t cudaDeviceReset() {
  for (auto &[address, known] : state().by_host_address) {
    known.owner->module = nullptr;
  }
  return std::exchange(state().has_context, false) ? record_error(cuDevicePrimaryCtxRelease(0))
                                                   : cudaSuccess;
}

cudaError_t cudaGetLastError() { return std::exchange(state().last_error, cudaSuccess); }

const char *cudaGetErrorString(cudaError_t error) {
  const char *text = "unknown error";
  cuGetErrorString(static_cast<CUresult>(error), &text);
  return text;
}
}
