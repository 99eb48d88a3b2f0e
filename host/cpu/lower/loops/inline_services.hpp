// What a thread's body does in place of the fibers' services.
#pragma once

#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower::loops {

/// Whether these lowered functions call only services that a round can stand in for, and all wait
/// at the same barrier, of the whole block. Then no thread can be left waiting for ever.
bool can_inline_services(llvm::ArrayRef<llvm::Function *> functions);

/// Replaces those calls in a body. `thread` is its `thread_state`, and `sample` the state of some
/// launch.
void inline_services(llvm::Function &body, value thread, const block_state &sample);

/// A thread's `warp_state`.
value warp_of(builder &ir, value thread_id);

/// Starts a new turn for the thread, at `ir`'s place in a body.
void start_time_slice(builder &ir, value thread);

} // namespace ptxrt::cpu::lower::loops
