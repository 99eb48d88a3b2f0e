#pragma once

#include "cpu/exec/launch.hpp"

namespace ptxrt::cpu {

/// Runs a launch with a fiber for each thread that waits. It serves every kernel and every mode.
void run_on_fibers(launch &work);

} // namespace ptxrt::cpu
