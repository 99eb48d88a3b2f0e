#pragma once

#include "loader/driver/memory.hpp"
#include "loader/kernel.hpp"
#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// A program that the driver has compiled. The program must outlive it.
class module {
public:
  /// On failure, the error holds the JIT's log.
  module(const context &owner, const program &code) :module(owner, code, code.outline().source()) {}
  /// Compiles `ptx`, which has all the kernels and variables of `code`, in its place.
  module(const context &owner, const program &code, const std::string &ptx);

  const program &code() const { return *code_; }
  /// Leaves unloading to the caller.
  cu::module release() { return handle_.release(); }

  /// `name` is what messages call the kernel.
  kernel find_kernel(const ptx::function &signature, std::string name) const;
  device_span find_variable(std::string_view symbol) const;

private:
  const context *owner_;
  const program *code_;
  owned<cu::module> handle_;
};

} // namespace ptxrt::loader
