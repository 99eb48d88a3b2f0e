// PTX to native code. This header is free of LLVM.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/abi/loop_state.hpp"
#include "cpu/abi/placement.hpp"

#include <atomic>

namespace ptxrt::cpu::lower {

/// The quick one takes a fifth of the time, and its code takes about twice as long.
enum class back_end : uint8_t { quick, optimizing };

struct compiled_function {
  /// Where `is_callable`, once a kernel may call it so. Better code may replace it at any time.
  std::atomic<device_function> entry = nullptr;
  bool is_callable = false; ///< Through a pointer: its address is taken somewhere.
  uint64_t signature = 0;   ///< A hash of the sizes in its frame.
  size_t local_frame = 0;
  bool grows_frame = false; ///< With alloca.
  size_t native_frame = 0;  ///< An upper bound.
  std::set<size_t> callees;
  bool calls_indirectly = false;
  std::set<size_t> shared_used;
};

/// A module is lowered, and so checked, when it loads. Its code is made as kernels need it.
class compiled_module {
public:
  /// Throws `ptx::error` at the first thing that is wrong or unknown.
  compiled_module(const ptx::outline &outline, const placement &where, const modes &mode);
  ~compiled_module();

  // Any thread may call these. They throw `ptx::error` if LLVM fails.

  /// A kernel's code for the fibers. Each back end compiles each function once at most.
  device_function entry(size_t index, bool calls_indirectly, back_end effort);
  /// Null unless the kernel suits the loop engine. Its calls must be direct, and not recursive.
  std::optional<loop_code> loops(size_t index, const loop_shape &shape);

  std::vector<compiled_function> functions; ///< In the outline's order.
  std::vector<ptx::declaration> shared_variables;
  /// Whether a fence, or a strong access that may be to global memory, has that scope.
  bool has_block_scope = false;
  uint32_t convergence_points = 0;
  /// Under `--check`, by PTX line: what becomes of the result of a call.
  std::unordered_map<uint32_t, instrumentation::load_use> result_uses;

private:
  struct state;
  std::unique_ptr<state> state_;
};

} // namespace ptxrt::cpu::lower
