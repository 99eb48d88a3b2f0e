// The fiber engine, which gives each thread that waits a stack of its own. It can run any kernel.
#pragma once

#include "cpu/exec/launch.hpp"
#include "cpu/exec/observer.hpp"

namespace ptxrt::cpu {

/// `observer` may be null.
void run_on_fibers(launch &work, context_observer *observer);

} // namespace ptxrt::cpu
