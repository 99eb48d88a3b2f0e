// Enough of the CUDA runtime API for a typical `main` to parse. ptxrt never runs host code, so
// nothing defines these.
#pragma once

#include <ptxrt/detail/prelude/vectors.h>
#include <stddef.h>

// The first version whose warp functions end in _sync, as ours do.
#define CUDART_VERSION 9000

enum cudaError { cudaSuccess };
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st *;

// clang turns <<<>>> into one of these two, by the toolkit version that it assumes.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0,
                                         cudaStream_t stream = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
                                                cudaStream_t stream = nullptr);

template <class T> cudaError_t cudaMalloc(T **address, size_t size);
template <class T> cudaError_t cudaMallocManaged(T **address, size_t size);
cudaError_t cudaFree(void *address);
cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMemset(void *address, int byte, size_t size);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char *cudaGetErrorString(cudaError_t error);
