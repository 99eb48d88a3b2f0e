// Passes that turn a kernel's lowered IR into code for the loop engine (exec/loop_engine.hpp),
// which runs the threads of a block in a loop. `jit::compile_loops` runs these in order:
//
//   make_thread_body   inlines the kernel and its callees into one function, the thread body
//   inline_services    replaces its calls of the fiber engine's services
//   make_thread_loop   splits it at its suspend points, as a coroutine is, and loops over threads
#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/lower/passes/bounds_check.hpp"

namespace ptxrt::cpu::lower::loops {

/// The arguments of a thread body. In the thread loop, the last is the lowest resume point to run.
enum argument : uint8_t { state_argument, saved_argument, points_argument, thread_argument };

/// A thread body calls these markers at its suspend points. To LLVM they may touch any memory.
inline constexpr const char *barrier_marker = "loops.barrier";
inline constexpr const char *yield_marker = "loops.yield";
inline constexpr const char *converge_marker = "loops.converge";

/// Whether these functions call only services that `inline_services` replaces, and all wait at the
/// same barrier, of the whole block. Then no thread can be left waiting for ever.
bool can_inline_services(llvm::ArrayRef<llvm::Function *> functions);

struct thread_body {
  llvm::Function *function = nullptr; ///< Null if it would be too long.
  value thread = nullptr;             ///< Its own `thread_state`, which LLVM can keep in registers.
};

thread_body make_thread_body(llvm::Function &kernel, const loop_shape &shape);

/// `sample` is the state of some launch of the kernel.
void inline_services(llvm::Function &body, value thread, const block_state &sample);

/// Turns the optimised body into the thread loop, and returns the rest of `loop_code`.
/// Null if the body still has an alloca, which its threads would share.
std::optional<loop_code> make_thread_loop(llvm::Function &body, const block_state &shape);

// Helpers of those passes.

/// Checks an access against the allocation that its address seems to come from in `sample`. Null if
/// there is none. The speculation may be wrong, so `is_bad` means that the exact check must decide.
std::optional<checked_access> check_speculatively(builder &ir, value block,
                                                  const block_state &sample, value address,
                                                  access what);

/// Gives a thread body a new entry block, with the values that are the same for every thread and
/// safe to speculate. They are then computed outside the thread loop, and never spilled.
llvm::BasicBlock *hoist_uniform_values(llvm::Function &body, uint32_t parameter_size);

/// Adds a version of the finished thread loop for the start and for each barrier.
void version_by_resume_point(llvm::SwitchInst &dispatch, resume_point first_yield,
                             uint32_t threads);

/// The `warp_state` of a thread's warp.
value warp_of(builder &ir, value thread_id);

/// Gives the thread the fuel for a time slice of random length.
void start_time_slice(builder &ir, value thread);

} // namespace ptxrt::cpu::lower::loops
