#pragma once

#include <cstdint>
#include <functional>

namespace ptxrt::cpu {

uint64_t host_cores();

/// Calls `work` on each of the host's cores, but on `most` at most, and waits for every call.
void run_on_cores(uint64_t most, const std::function<void()> &work);

} // namespace ptxrt::cpu
