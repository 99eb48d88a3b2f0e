// The wrapper that the body of each function runs in. Start here to follow a call:
//
//   current_context.hpp   finds the calling thread's context, and opens it at its first use
//   context_state.hpp     loads images through the loader, and delivers the kernels' output
//   registry.hpp          knows the kernel or the variable that a host address stands for
//   driver.hpp            makes the driver calls, which throw their errors
#pragma once

#include "cudart/current_context.hpp"

/// For a function that <cuda_runtime_api.h> does not declare.
#define PTXRT_CUDART_API extern "C" __attribute__((visibility("default")))

namespace ptxrt::cudart {

/// What `cudaGetLastError` returns to this thread.
inline thread_local cudaError_t last_error = cudaSuccess;

/// The code for the exception that is being handled, which also becomes the last error.
cudaError_t record_exception() noexcept;

/// A body that takes a context gets the current one, and does not run if a kernel has failed there.
template <class Body> cudaError_t entry(Body body) noexcept {
  try {
    if constexpr (std::is_invocable_v<Body, context_state &>) {
      context_state &current = current_context();
      check(current.sticky_error());
      body(current);
    } else {
      body();
    }
    return cudaSuccess;
  } catch (...) {
    return record_exception();
  }
}

/// For a function that is one driver call in the current context.
template <class... Parameters>
cudaError_t forward_to(driver_function<Parameters...> &function,
                       std::type_identity_t<Parameters>... arguments) noexcept {
  return entry([&](context_state &) { function(arguments...); });
}

/// For a function that asks whether work has ended. `cudaErrorNotReady` is an answer, and so does
/// not become the last error. Success counts as a sync.
template <class Ask> cudaError_t query(Ask ask) noexcept {
  cudaError_t answer = cudaSuccess;
  const cudaError_t result = entry([&](context_state &current) {
    order_host_output();
    answer = ask();
    if (answer != cudaErrorNotReady) {
      check(answer);
      current.flush();
      flush_other_contexts(current);
    }
  });
  return result == cudaSuccess ? answer : result;
}

} // namespace ptxrt::cudart
