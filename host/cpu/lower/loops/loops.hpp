// From a kernel's lowered IR to the code of the loop engine (exec/loop_engine.hpp), in two steps.
#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/lower/jit.hpp"
#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower::loops {

/// Null unless the kernel suits the engine.
std::optional<loop_code> compile(jit &engine, llvm::Function &kernel, const loop_shape &shape);

/// The arguments of a thread's body. A round's are the same, with `least` in place of the last.
enum argument : uint8_t { state_argument, saved_argument, points_argument, thread_argument };

/// A thread's body calls these where it may be suspended. To LLVM they may touch any memory.
inline constexpr const char *barrier_marker = "loops.barrier";
inline constexpr const char *yield_marker = "loops.yield";
inline constexpr const char *converge_marker = "loops.converge";

/// One function for all that a thread of `kernel` does, whose state LLVM can keep in registers.
/// Null if it would be too long.
llvm::Function *make_thread_body(jit &engine, llvm::Function &kernel, const loop_shape &shape);

/// Turns the optimised body into `loop_code::run_round`, and returns the rest of `loop_code`.
/// Null if the body keeps memory of its own on the stack, which its threads would share.
std::optional<loop_code> make_thread_loop(llvm::Function &body, const block_state &shape);

} // namespace ptxrt::cpu::lower::loops
