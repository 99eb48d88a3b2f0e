// What lowering finds out about a module and its functions, for the passes and for the executor.
// This header is free of LLVM.
#pragma once

#include "cpu/abi/instrumentation.hpp"

#include <atomic>
#include <set>
#include <unordered_map>

namespace ptxrt::cpu::lower {

struct compiled_function {
  /// The target of indirect calls, once a kernel may make them. Better code may later replace it.
  std::atomic<device_function> entry = nullptr;
  bool is_callable = false; ///< Indirectly, as its address is taken somewhere.
  uint64_t signature = 0;   ///< A hash of the sizes in its frame.
  size_t local_frame = 0;   ///< Bytes of local memory.
  bool grows_frame = false; ///< With alloca.
  size_t native_frame = 0;  ///< An upper bound on the bytes of host stack.
  std::set<size_t> callees;
  std::set<uint64_t> indirect_signatures; ///< Of its calls through pointers.
  std::set<size_t> shared_used;           ///< Indices into `shared_variables`.
  /// The error for the first thing in it that the device lacks. Such a function has no code.
  std::string unsupported;

  bool calls_indirectly() const { return !indirect_signatures.empty(); }
};

struct module_info {
  std::vector<compiled_function> functions; ///< In the outline's order.
  std::vector<ptx::declaration> shared_variables;
  /// Whether a fence, or a strong access that may be to global memory, has block scope.
  bool has_block_scope = false;
  uint32_t convergence_points = 0;
  /// Under `--check`: how the result of each call is used, by the call's PTX line.
  std::unordered_map<uint32_t, instrumentation::load_use> result_uses;
};

} // namespace ptxrt::cpu::lower
