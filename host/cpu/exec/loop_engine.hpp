// The loop engine, which runs the threads of a block as the rounds of a loop and needs no fibers.
//
// A round runs each thread until it exits, reaches the block's barrier or uses up its turn. There
// it saves its live values and the point to go on from. While any thread has only used up its turn,
// those at the barrier sit out. So a thread may spin on any other, as on the fibers.
//
// A thread also stops at a convergence point. After the round, short ones follow for its warp
// alone, each with the lanes that exec/lockstep.hpp releases.
#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/exec/launch.hpp"

namespace ptxrt::cpu {

void run_in_loops(launch &work, const loop_code &code);

} // namespace ptxrt::cpu
