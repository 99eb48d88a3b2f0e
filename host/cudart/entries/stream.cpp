// Streams, and the host functions that they call.
#include "cudart/entries/entry.hpp"

#include <tuple>

using namespace ptxrt::cudart;

namespace {

/// A function of the program that a stream calls. The kernels before it have ended by then, so
/// their lines are delivered first. A reset waits for the call, so the runtime outlives it.
template <class Function> struct host_call {
  ptxrt::loader::runtime &running;
  Function function;
  void *data;
};

template <class Function> host_call<Function> begin_call(void *queued) {
  const std::unique_ptr<host_call<Function>> call(static_cast<host_call<Function> *>(queued));
  call->running.flush_in_host_function();
  return *call;
}

void run_host_function(void *queued) {
  const auto call = begin_call<cudaHostFn_t>(queued);
  call.function(call.data);
}

void run_callback(cudaStream_t stream, cudaError_t status, void *queued) {
  const auto call = begin_call<cudaStreamCallback_t>(queued);
  // To the driver, our assert is a trap like any other.
  const bool is_assert = status != cudaSuccess && call.running.has_failed_assert();
  call.function(stream, is_assert ? cudaErrorAssert : status, call.data);
}

template <class Function, class Enqueue>
cudaError_t enqueue_call(Function function, void *data, Enqueue enqueue) {
  return entry([&](context_state &current) {
    require(function != nullptr);
    order_host_output();
    std::unique_ptr<host_call<Function>> call(
        new host_call<Function>{current.runtime(), function, data});
    enqueue(call.get());
    std::ignore = call.release();
  });
}

} // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return forward_to(driver::cuStreamCreateWithPriority, stream, flags, priority);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return forward_to(driver::cuStreamDestroy_v2, stream);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  return forward_to(driver::cuCtxGetStreamPriorityRange, least, greatest);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return forward_to(driver::cuStreamGetFlags, stream, flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return forward_to(driver::cuStreamGetPriority, stream, priority);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return forward_to(driver::cuStreamGetId, stream, id);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return entry([&](context_state &) {
    driver::cuStreamGetDevice(stream, device);
    *device = device_ordinal(*device);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue *value) {
  return forward_to(driver::cuStreamGetAttribute, stream, attribute, value);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value) {
  return forward_to(driver::cuStreamSetAttribute, stream, attribute, value);
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return forward_to(driver::cuStreamCopyAttributes, to, from);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return forward_to(driver::cuStreamIsCapturing, stream, status);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return entry([&] { driver::cuThreadExchangeStreamCaptureMode(mode); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query([&] { return driver::cuStreamQuery.result_of(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return entry([&](context_state &current) {
    current.wait_for(stream, [&] { driver::cuStreamSynchronize(stream); });
    flush_other_contexts(current);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return forward_to(driver::cuStreamWaitEvent, stream, event, flags);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
  return enqueue_call(callback, data, [&](void *call) {
    driver::cuStreamAddCallback(stream, run_callback, call, flags);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  return enqueue_call(function, data, [&](void *call) {
    driver::cuLaunchHostFunc(stream, run_host_function, call);
  });
}
