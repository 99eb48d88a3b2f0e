// Compiles PTX to native code. This header is free of LLVM, and the executor's only way in.
//
// Each folder may include only those below it:
//
//   compile, jit    lower a module to IR, and later run the passes and LLVM's back end
//   loops/          the passes that make code for the loop engine
//   instructions/   the rules for PTX's instructions: see table.hpp there to add one
//   core/           what the rules build on: operands, symbols, frames, addresses, accesses
//   passes/         analyses and rewrites of the IR: bounds checks, convergence points, shadow
//   support/        the IR builder, and the facts about a module that all share
#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/abi/placement.hpp"
#include "cpu/lower/support/module_info.hpp"

#include <mutex>

namespace llvm {
class Function;
}

namespace ptxrt::cpu::lower {

/// The quick back end compiles in a fifth of the time, and its code runs about half as fast.
enum class back_end : uint8_t { quick, optimizing };

/// LLVM makes some static objects at their first use, and exit destroys the newest first. This
/// makes them now, so that they outlive the exit handlers that the program registers later.
void start_compiler();
/// Call it before those objects are destroyed. It waits for the threads that are compiling, and
/// later attempts throw `ptx::error`.
void stop_compiler();

class jit;
struct module_lowering;

/// A module is validated when it loads. IR and native code are made on demand, for each kernel.
class compiled_module : public module_info {
public:
  /// Throws `ptx::error` at the first invalid construct. For what is valid but unsupported, see
  /// `compiled_function::unsupported`.
  compiled_module(const ptx::outline &outline, const placement &where, const modes &mode);
  ~compiled_module();

  // Any thread may call these. They throw `ptx::error` if LLVM fails.

  /// Makes the IR of a kernel and of all that it can call. The two below need that.
  lowered_kernel lower_kernel(size_t index);
  /// A kernel's code for the fiber engine. Each back end compiles each function once at most.
  device_function entry(size_t index, bool calls_indirectly, back_end effort);
  /// Null if the loop engine cannot run the kernel. Its calls must be direct, and not recursive.
  std::optional<loop_code> loops(size_t index, const loop_shape &shape);

private:
  std::mutex mutex_;
  std::unique_ptr<jit> jit_;
  std::unique_ptr<module_lowering> context_;
  uint32_t convergence_points_ = 0;
  std::optional<back_end> callable_code_; ///< Of the functions whose address is taken.
};

} // namespace ptxrt::cpu::lower
