// The one function that the CPU device exports beyond the driver API.
#pragma once

namespace ptxrt {

/// Prints the summary of the findings, and saves them; it does that only once, and at the latest at
/// exit. With `is_stopping`, it first says where the threads of running kernels stand. Returns
/// whether a finding fails the run.
using end_of_run_function = bool(bool is_stopping);
inline constexpr const char *end_of_run_symbol = "ptxrt_cpu_end_run";

} // namespace ptxrt
