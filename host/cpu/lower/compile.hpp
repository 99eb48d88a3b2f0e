// PTX to native code. This header is free of LLVM.
#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/abi/placement.hpp"
#include "cpu/lower/support/module_info.hpp"

#include <mutex>

namespace llvm {
class Function;
}

namespace ptxrt::cpu::lower {

/// The quick one takes a fifth of the time, and its code takes about twice as long.
enum class back_end : uint8_t { quick, optimizing };

class jit;

/// A module is lowered, and so checked, when it loads. Its code is made as kernels need it.
class compiled_module : public module_info {
public:
  /// Throws `ptx::error` at the first thing that is wrong or unknown.
  compiled_module(const ptx::outline &outline, const placement &where, const modes &mode);
  ~compiled_module();

  // Any thread may call these. They throw `ptx::error` if LLVM fails.

  /// A kernel's code for the fibers. Each back end compiles each function once at most.
  device_function entry(size_t index, bool calls_indirectly, back_end effort);
  /// Null unless the kernel suits the loop engine. Its calls must be direct, and not recursive.
  std::optional<loop_code> loops(size_t index, const loop_shape &shape);

private:
  std::mutex mutex_;
  std::unique_ptr<jit> jit_;
  std::vector<llvm::Function *> lowered_;
  std::optional<back_end> callable_code_; ///< The best so far for functions whose address is taken.
};

} // namespace ptxrt::cpu::lower
