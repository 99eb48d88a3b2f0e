// A loaded module and its kernels, with the memory and the stack that each kernel needs.
#pragma once

#include "cpu/exec/engine_selector.hpp"
#include "cpu/exec/module_data.hpp"
#include "cpu/exec/shared_layout.hpp"
#include "cpu/exec/source_map.hpp"

namespace ptxrt::cpu {

class module;

/// The stack that a kernel's threads need: the device's, for local memory, and the host's.
struct stack_usage {
  size_t local = 0;          ///< Along the deepest chain of calls that does not recurse.
  bool is_unbounded = false; ///< It recurses, calls through a pointer or uses alloca.

  /// As on a GPU, only a kernel with an unbounded stack gets the context's stack limit.
  size_t local_bytes(size_t limit) const { return is_unbounded ? std::max(local, limit) : local; }
  size_t native_bytes(const lower::lowered_kernel &code, size_t local_limit) const;
};

struct kernel {
  const module *owner;
  const ptx::function *source;
  stack_usage stack;
  shared_layout shared;
  std::shared_ptr<engine_selector> engines;
  uint32_t max_dynamic_shared;
  std::vector<uint64_t> parameter_offsets;
  uint64_t parameter_bytes = 0;
  int carveout = -1;           ///< A preference, which is kept only to be read back.
  uint32_t attributes_set = 0; ///< A bit for each that cuFuncSetAttribute has set.
  /// A function that it can reach, and that needs something the device lacks.
  const lower::compiled_function *unsupported = nullptr;

  /// As the source spells it, without its parameters.
  std::string name() const;
  /// Such as "kernel 'blur'", or what one of ptxrt's own kernels runs.
  std::string subject() const;
  uint32_t max_block_threads() const;
  /// Lowers the kernel at the first call. Throws a `failure` that says what the device lacks, if
  /// the kernel cannot be launched.
  const lower::lowered_kernel &lowered() const;
};

class module {
public:
  /// Throws `ptx::error` for PTX that is malformed, or whose header this device cannot run.
  /// The copies of a library share the managed variables of its `original`, which must outlive
  /// them.
  module(std::string source, address_space &memory, const modes &mode,
         const module *original = nullptr);

  const module_data &data() const { return data_; }
  const ptx::outline &outline() const { return outline_; }
  const lower::compiled_module &compiled() const { return code_; }
  const source_map &sources() const { return sources_; }
  bool uses_driver_heap() const;
  kernel *find_kernel(std::string_view name);
  /// Null unless an indirect call can go to `address`.
  const lower::compiled_function *function_at(uint64_t address) const;

  const modes &mode;

private:
  kernel make_kernel(size_t index);

  ptx::outline outline_;
  source_map sources_{outline_};
  module_data data_;
  lower::compiled_module code_;
  std::vector<kernel> kernels_;
};

} // namespace ptxrt::cpu
