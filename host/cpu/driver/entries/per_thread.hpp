// The twins of entry points for programs that are built with CUDA_API_PER_THREAD_DEFAULT_STREAM. In
// a twin, the null stream is the calling thread's own.
#pragma once

#include <string_view>

namespace ptxrt::cpu {

/// Null if the entry point has no twin.
void *per_thread_twin(std::string_view symbol);

} // namespace ptxrt::cpu
