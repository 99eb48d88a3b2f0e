#include "cudart/entries/entry.hpp"

namespace ptxrt::cudart {
namespace {

/// Whether a driver gives this code after a kernel has failed.
bool may_be_sticky(cudaError_t code) {
  return code == cudaErrorIllegalAddress || code == cudaErrorLaunchTimeout ||
         code == cudaErrorAssert ||
         (code >= cudaErrorHardwareStackError && code <= cudaErrorLaunchFailure);
}

cudaError_t context_status() {
  context_state *const context = last_context();
  return context == nullptr ? cudaSuccess : context->diagnose();
}

/// The driver's code for a failed kernel becomes ours. A stream or an event may have brought it
/// from another context.
cudaError_t code_of_failure(cudaError_t from_driver) {
  if (const cudaError_t status = context_status(); status != cudaSuccess) {
    return status;
  }
  for (const std::shared_ptr<context_state> &each : open_contexts()) {
    if (each->is_alive() && each->driver_status() == from_driver) {
      return each->diagnose();
    }
  }
  return from_driver;
}

cudaError_t code_of_exception() {
  try {
    throw;
  } catch (const api_error &failed) {
    return may_be_sticky(failed.code) ? code_of_failure(failed.code) : failed.code;
  } catch (const std::bad_alloc &) {
    return cudaErrorMemoryAllocation;
  } catch (const std::exception &problem) {
    // The loader's errors carry no code, but most of them follow from the context's state.
    if (const cudaError_t status = context_status(); status != cudaSuccess) {
      return status;
    }
    report_problem(problem);
    return cudaErrorUnknown;
  }
}

} // namespace

cudaError_t record_exception() noexcept { return last_error = code_of_exception(); }

} // namespace ptxrt::cudart
