// The runtime API's C++ overloads for memory: they take typed pointers, and variables by name.
#pragma once

#include "cuda_runtime_api.h"

// NOLINTBEGIN: the API fixes these names, and C casts take pointers of any qualification
template <class T> cudaError_t cudaMalloc(T **address, size_t size) {
  return cudaMalloc((void **)address, size);
}

template <class T>
cudaError_t cudaMallocPitch(T **address, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch((void **)address, pitch, width, height);
}

template <class T>
cudaError_t cudaMallocManaged(T **address, size_t size, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)address, size, flags);
}

template <class T> cudaError_t cudaHostAlloc(T **address, size_t size, unsigned flags) {
  return cudaHostAlloc((void **)address, size, flags);
}

template <class T> cudaError_t cudaMallocHost(T **address, size_t size, unsigned flags = 0) {
  return cudaHostAlloc((void **)address, size, flags);
}

template <class T>
cudaError_t cudaHostGetDevicePointer(T **on_device, void *address, unsigned flags) {
  return cudaHostGetDevicePointer((void **)on_device, address, flags);
}

template <class T> cudaError_t cudaMallocAsync(T **address, size_t size, cudaStream_t stream) {
  return cudaMallocAsync((void **)address, size, stream);
}

template <class T>
cudaError_t cudaMallocFromPoolAsync(T **address, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)address, size, pool, stream);
}

template <class T>
cudaError_t cudaMallocAsync(T **address, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)address, size, pool, stream);
}

template <class T>
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *address, size_t size = 0,
                                     unsigned flags = cudaMemAttachSingle) {
  return cudaStreamAttachMemAsync(stream, (void *)address, size, flags);
}

// The C functions know a device variable by the address of its shadow on the host.

template <class T> cudaError_t cudaGetSymbolAddress(void **address, const T &symbol) {
  return cudaGetSymbolAddress(address, (const void *)__builtin_addressof(symbol));
}

template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
  return cudaGetSymbolSize(size, (const void *)__builtin_addressof(symbol));
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)__builtin_addressof(symbol), from, size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync((const void *)__builtin_addressof(symbol), from, size, offset,
                                 kind, stream);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void *)__builtin_addressof(symbol), size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, (const void *)__builtin_addressof(symbol), size, offset,
                                   kind, stream);
}
// NOLINTEND
