// The host's half of <ptxrt/cuda.hpp>. It is a header because it must call the program's own copy
// of cudart, which is usually linked statically.
#pragma once

#include <cstdio>
#include <ptxrt/detail/cuda/translation_unit.hpp>
#include <ptxrt/host.h>
#include <string>

namespace ptxrt::detail {

/// Prints the reason, or a caller that ignores the status would see only a later trap.
inline ptxrt_status report_cuda_failure(const ptxrt_options *options, ptxrt_status status,
                                        const std::string &why) {
  const std::string line = "ptxrt: " + why + "\n";
  if (options != nullptr && options->diagnostics != nullptr) {
    options->diagnostics(options->user, line.data(), line.size());
  } else {
    std::fputs(line.c_str(), stderr);
  }
  return status;
}

inline ptxrt_status attach_cuda_units(const ptxrt_options *options) {
  for (const cuda_unit *unit = cuda_unit::first; unit != nullptr; unit = unit->next) {
    const std::string failure = std::string("cannot attach ") + unit->file + ": ";
    void *address = nullptr;
    if (const cudaError_t result = unit->locate(&address); result != cudaSuccess) {
      return report_cuda_failure(options, PTXRT_ERROR_MODULE, failure + cudaGetErrorString(result));
    }
    if (const ptxrt_status status =
            ptxrt_attach_state(reinterpret_cast<uint64_t>(address), unit->size);
        status != PTXRT_SUCCESS) {
      return report_cuda_failure(options, status, failure + ptxrt_last_error());
    }
  }
  return PTXRT_SUCCESS;
}

} // namespace ptxrt::detail

/// Gives the current device a ring and a heap, and attaches every unit that is loaded. Call it once
/// for each device. It explains a failure on stderr, or to the options' `diagnostics`.
inline ptxrt_status ptxrt_cuda_init(const ptxrt_options *options = nullptr) {
  using namespace ptxrt::detail;
  // Freeing null starts cudart, and makes a context current if none is.
  if (const cudaError_t result = cudaFree(nullptr); result != cudaSuccess) {
    const std::string failure = "cannot start CUDA, which needs an NVIDIA GPU and its driver: ";
    return report_cuda_failure(options, PTXRT_ERROR_DRIVER, failure + cudaGetErrorString(result));
  }
  // Exit handlers run in reverse, and ptxrt_create's must flush before any cudart shuts down. So
  // start each library's copy of cudart first. A failure here recurs below, where it is reported.
  for (const cuda_unit *unit = cuda_unit::first; unit != nullptr; unit = unit->next) {
    void *unused = nullptr;
    unit->locate(&unused);
  }
  if (const ptxrt_status status = ptxrt_create(options); status != PTXRT_SUCCESS) {
    return report_cuda_failure(options, status, ptxrt_last_error());
  }
  return attach_cuda_units(options);
}

/// For a library that is opened after `ptxrt_cuda_init`: it calls this, once for each device.
inline ptxrt_status ptxrt_cuda_attach() { return ptxrt::detail::attach_cuda_units(nullptr); }
