// Events.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return forward_to(driver::cuEventCreate, event, flags);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return forward_to(driver::cuEventDestroy_v2, event);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return forward_to(driver::cuEventRecordWithFlags, event, stream, flags);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return query([&] { return driver::cuEventQuery.result_of(event); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return query([&] { return driver::cuEventSynchronize.result_of(event); });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return query([&] { return driver::cuEventElapsedTime.result_of(milliseconds, start, end); });
}
