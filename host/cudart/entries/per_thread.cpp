// The forms that a program built with `--default-stream per-thread` calls. For them, the null
// stream is the calling thread's own.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

namespace {

cudaStream_t or_own(cudaStream_t stream) {
  return stream == nullptr ? cudaStreamPerThread : stream;
}

/// Turns work that was queued in the thread's stream into a blocking call.
cudaError_t and_wait(cudaError_t queued) {
  return queued == cudaSuccess ? cudaStreamSynchronize(cudaStreamPerThread) : queued;
}

unsigned long long or_own_lookup(unsigned long long flags) {
  return flags == cudaEnableDefault ? unsigned{cudaEnablePerThreadDefaultStream} : flags;
}

} // namespace

PTXRT_CUDART_API cudaError_t cudaMemcpy_ptds(void *to, const void *from, size_t size,
                                             cudaMemcpyKind kind) {
  return and_wait(cudaMemcpyAsync(to, from, size, kind, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemcpy2D_ptds(void *to, size_t to_pitch, const void *from,
                                               size_t from_pitch, size_t width, size_t height,
                                               cudaMemcpyKind kind) {
  return and_wait(
      cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemcpy3D_ptds(const cudaMemcpy3DParms *copy) {
  return and_wait(cudaMemcpy3DAsync(copy, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemcpy3DPeer_ptds(const cudaMemcpy3DPeerParms *copy) {
  return and_wait(cudaMemcpy3DPeerAsync(copy, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemcpyToSymbol_ptds(const void *symbol, const void *from,
                                                     size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
  return and_wait(cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemcpyFromSymbol_ptds(void *to, const void *symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind) {
  return and_wait(cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemset_ptds(void *address, int byte, size_t size) {
  return and_wait(cudaMemsetAsync(address, byte, size, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemset2D_ptds(void *address, size_t pitch, int byte, size_t width,
                                               size_t height) {
  return and_wait(cudaMemset2DAsync(address, pitch, byte, width, height, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemset3D_ptds(cudaPitchedPtr memory, int byte, cudaExtent extent) {
  return and_wait(cudaMemset3DAsync(memory, byte, extent, cudaStreamPerThread));
}

PTXRT_CUDART_API cudaError_t cudaMemcpyAsync_ptsz(void *to, const void *from, size_t size,
                                                  cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, size, kind, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemcpy2DAsync_ptsz(void *to, size_t to_pitch, const void *from,
                                                    size_t from_pitch, size_t width, size_t height,
                                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemcpy3DAsync_ptsz(const cudaMemcpy3DParms *copy,
                                                    cudaStream_t stream) {
  return cudaMemcpy3DAsync(copy, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemcpy3DPeerAsync_ptsz(const cudaMemcpy3DPeerParms *copy,
                                                        cudaStream_t stream) {
  return cudaMemcpy3DPeerAsync(copy, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemcpyToSymbolAsync_ptsz(const void *symbol, const void *from,
                                                          size_t size, size_t offset,
                                                          cudaMemcpyKind kind,
                                                          cudaStream_t stream) {
  return cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemcpyFromSymbolAsync_ptsz(void *to, const void *symbol,
                                                            size_t size, size_t offset,
                                                            cudaMemcpyKind kind,
                                                            cudaStream_t stream) {
  return cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemsetAsync_ptsz(void *address, int byte, size_t size,
                                                  cudaStream_t stream) {
  return cudaMemsetAsync(address, byte, size, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemset2DAsync_ptsz(void *address, size_t pitch, int byte,
                                                    size_t width, size_t height,
                                                    cudaStream_t stream) {
  return cudaMemset2DAsync(address, pitch, byte, width, height, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemset3DAsync_ptsz(cudaPitchedPtr memory, int byte,
                                                    cudaExtent extent, cudaStream_t stream) {
  return cudaMemset3DAsync(memory, byte, extent, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMemPrefetchAsync_ptsz(const void *address, size_t size,
                                                       cudaMemLocation location, unsigned flags,
                                                       cudaStream_t stream) {
  return cudaMemPrefetchAsync(address, size, location, flags, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMallocAsync_ptsz(void **address, size_t size,
                                                  cudaStream_t stream) {
  return cudaMallocAsync(address, size, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaMallocFromPoolAsync_ptsz(void **address, size_t size,
                                                          cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(address, size, pool, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaFreeAsync_ptsz(void *address, cudaStream_t stream) {
  return cudaFreeAsync(address, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaStreamAttachMemAsync_ptsz(cudaStream_t stream, void *address,
                                                           size_t size, unsigned flags) {
  return cudaStreamAttachMemAsync(or_own(stream), address, size, flags);
}

PTXRT_CUDART_API cudaError_t cudaStreamGetFlags_ptsz(cudaStream_t stream, unsigned *flags) {
  return cudaStreamGetFlags(or_own(stream), flags);
}

PTXRT_CUDART_API cudaError_t cudaStreamGetPriority_ptsz(cudaStream_t stream, int *priority) {
  return cudaStreamGetPriority(or_own(stream), priority);
}

PTXRT_CUDART_API cudaError_t cudaStreamGetId_ptsz(cudaStream_t stream, unsigned long long *id) {
  return cudaStreamGetId(or_own(stream), id);
}

PTXRT_CUDART_API cudaError_t cudaStreamGetDevice_ptsz(cudaStream_t stream, int *device) {
  return cudaStreamGetDevice(or_own(stream), device);
}

PTXRT_CUDART_API cudaError_t cudaStreamGetAttribute_ptsz(cudaStream_t stream,
                                                         cudaStreamAttrID attribute,
                                                         cudaStreamAttrValue *value) {
  return cudaStreamGetAttribute(or_own(stream), attribute, value);
}

PTXRT_CUDART_API cudaError_t cudaStreamSetAttribute_ptsz(cudaStream_t stream,
                                                         cudaStreamAttrID attribute,
                                                         const cudaStreamAttrValue *value) {
  return cudaStreamSetAttribute(or_own(stream), attribute, value);
}

PTXRT_CUDART_API cudaError_t cudaStreamCopyAttributes_ptsz(cudaStream_t to, cudaStream_t from) {
  return cudaStreamCopyAttributes(or_own(to), or_own(from));
}

PTXRT_CUDART_API cudaError_t cudaStreamIsCapturing_ptsz(cudaStream_t stream,
                                                        cudaStreamCaptureStatus *status) {
  return cudaStreamIsCapturing(or_own(stream), status);
}

PTXRT_CUDART_API cudaError_t cudaStreamQuery_ptsz(cudaStream_t stream) {
  return cudaStreamQuery(or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t stream) {
  return cudaStreamSynchronize(or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaStreamWaitEvent_ptsz(cudaStream_t stream, cudaEvent_t event,
                                                      unsigned flags) {
  return cudaStreamWaitEvent(or_own(stream), event, flags);
}

PTXRT_CUDART_API cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream,
                                                        cudaStreamCallback_t callback, void *data,
                                                        unsigned flags) {
  return cudaStreamAddCallback(or_own(stream), callback, data, flags);
}

PTXRT_CUDART_API cudaError_t cudaEventRecord_ptsz(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecord(event, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t event, cudaStream_t stream,
                                                           unsigned flags) {
  return cudaEventRecordWithFlags(event, or_own(stream), flags);
}

PTXRT_CUDART_API cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function,
                                                     void *data) {
  return cudaLaunchHostFunc(or_own(stream), function, data);
}

PTXRT_CUDART_API cudaError_t cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block,
                                                   void **arguments, size_t shared,
                                                   cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *config,
                                                      const void *kernel, void **arguments) {
  return entry([&] {
    cudaLaunchConfig_t own = pointee(config);
    own.stream = or_own(own.stream);
    check(cudaLaunchKernelExC(&own, kernel, arguments));
  });
}

PTXRT_CUDART_API cudaError_t cudaLaunchCooperativeKernel_ptsz(const void *kernel, dim3 grid,
                                                              dim3 block, void **arguments,
                                                              size_t shared, cudaStream_t stream) {
  return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, or_own(stream));
}

PTXRT_CUDART_API cudaError_t cudaGetDriverEntryPoint_ptsz(const char *symbol, void **function,
                                                          unsigned long long flags,
                                                          cudaDriverEntryPointQueryResult *found) {
  return cudaGetDriverEntryPoint(symbol, function, or_own_lookup(flags), found);
}

PTXRT_CUDART_API cudaError_t cudaGetDriverEntryPointByVersion_ptsz(
    const char *symbol, void **function, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult *found) {
  return cudaGetDriverEntryPointByVersion(symbol, function, version, or_own_lookup(flags), found);
}

PTXRT_CUDART_API cudaError_t __cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block,
                                                     void **arguments, size_t shared,
                                                     cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, or_own(stream));
}
