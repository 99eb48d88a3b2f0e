#pragma once

#include "cpu/exec/module_data.hpp"
#include "cpu/exec/shared_layout.hpp"
#include "cpu/lower/compile.hpp"

namespace ptxrt::cpu {

class kernel_engines;
class module;

/// The stack that a kernel's threads need: the device's, for local memory, and the host's.
struct stack_need {
  size_t local = 0;  ///< Along the deepest chain of calls that does not recurse.
  size_t native = 0; ///< Likewise.
  size_t largest_native_frame = 0;
  bool is_open_ended = false; ///< It recurses, calls through a pointer or uses alloca.

  /// A driver makes room for what it can foresee. Beyond that a thread has the context's limit.
  size_t local_bytes(size_t limit) const { return is_open_ended ? std::max(local, limit) : local; }
  size_t native_bytes(size_t local_limit) const;
};

struct kernel {
  const module *owner;
  const ptx::function *source;
  stack_need stack;
  shared_layout shared;
  std::shared_ptr<kernel_engines> engines;
  uint32_t max_dynamic_shared;
  int carveout = -1; ///< A preference, which is kept only to be read back.

  uint32_t max_block_threads() const;
};

class module {
public:
  /// Throws `ptx::error` for PTX that is malformed or that this device cannot run.
  module(std::string source, address_space &memory);

  const module_data &data() const { return data_; }
  const ptx::outline &outline() const { return outline_; }
  uint32_t architecture() const { return outline_.architecture; }
  bool uses_driver_heap() const;
  bool has_block_scope() const { return code_.has_block_scope; }
  uint32_t convergence_points() const { return code_.convergence_points; }
  instrumentation::load_use use_of_result(uint32_t call_line) const {
    const auto found = code_.result_uses.find(call_line);
    return found == code_.result_uses.end() ? instrumentation::load_use::poll : found->second;
  }
  kernel *find_kernel(std::string_view name);
  /// Null unless an indirect call can go to `address`.
  const lower::compiled_function *function_at(uint64_t address) const;

private:
  kernel make_kernel(size_t index);

  ptx::outline outline_;
  module_data data_;
  lower::compiled_module code_;
  std::vector<kernel> kernels_;
};

} // namespace ptxrt::cpu
