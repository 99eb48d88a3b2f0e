// The loop engine, which runs the threads of a block as iterations of a loop, and needs no fibers.
//
// A round runs each thread until it exits, reaches the block's barrier or uses up its time slice.
// There the thread saves its live values and the point to resume at. While any thread has merely
// yielded, the threads at the barrier are skipped. So a thread may spin on any other, as on fibers.
//
// A thread also stops at a convergence point. After the round, short rounds follow for its warp
// alone, each with the lanes that `lockstep` releases.
#pragma once

#include "cpu/exec/launch.hpp"

namespace ptxrt::cpu {

void run_in_loops(launch &work);

} // namespace ptxrt::cpu
