// What lowering finds out about a module and its functions, for the passes and for the executor.
// This header is free of LLVM.
#pragma once

#include "cpu/abi/instrumentation.hpp"

#include <atomic>
#include <set>
#include <unordered_map>

namespace ptxrt::cpu::lower {

/// Under `--check`: how the result of each call is used, by the call's PTX line.
using result_use_map = std::unordered_map<uint32_t, instrumentation::load_use>;

/// Under `--check`: a mask of the words that something uses, by the PTX line of an `ld`.
using used_word_map = std::unordered_map<uint32_t, uint8_t>;

struct compiled_function {
  /// The target of indirect calls, once a kernel may make them. Better code may later replace it.
  std::atomic<device_function> entry = nullptr;
  bool is_callable = false; ///< Indirectly, as its address is taken somewhere.
  uint64_t signature = 0;   ///< A hash of the sizes in its frame.
  size_t local_frame = 0;   ///< Bytes of local memory.
  bool grows_frame = false; ///< With alloca.
  std::set<size_t> callees;
  std::set<uint64_t> indirect_signatures; ///< Of its calls through pointers.
  std::set<size_t> shared_used;           ///< Indices into `shared_variables`.
  /// The error for the first thing in it that the device lacks. Such a function has no code.
  std::string unsupported;

  // The rest is known only once a kernel that can reach it has been lowered.
  bool is_lowered = false;
  bool reaches_volatile = false;
  size_t native_frame = 0; ///< An upper bound on the bytes of host stack.
  result_use_map result_uses;
  used_word_map used_words;

  bool calls_indirectly() const { return !indirect_signatures.empty(); }
};

struct module_info {
  std::vector<compiled_function> functions; ///< In the outline's order.
  std::vector<ptx::declaration> shared_variables;
  /// Whether a fence, or a strong access that may be to global memory, has block scope.
  bool has_block_scope = false;
  /// Whether any function has a volatile access or a fence that holds a warp together.
  bool has_volatile = false;

  std::set<size_t> possible_callees(const compiled_function &caller) const {
    std::set<size_t> all = caller.callees;
    for (size_t other = 0; caller.calls_indirectly() && other < functions.size(); ++other) {
      if (functions[other].is_callable) {
        all.insert(other);
      }
    }
    return all;
  }
};

/// What lowering finds out about a kernel and all that it can call.
struct lowered_kernel {
  size_t native_stack = 0; ///< Along the deepest chain of calls that does not recurse.
  size_t largest_native_frame = 0;
  uint32_t convergence_points = 0; ///< Those that it can reach have lower numbers.
  result_use_map result_uses;
  used_word_map used_words;
};

} // namespace ptxrt::cpu::lower
