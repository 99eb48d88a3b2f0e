// A program that the driver has compiled. `runtime::load` makes one that is ready to run.
#pragma once

#include "loader/driver/memory.hpp"
#include "loader/kernel.hpp"
#include "loader/program/program.hpp"

namespace ptxrt::loader {

class module {
public:
  /// Compiles `code`, or `rewritten` in its place, which must have all its kernels and variables.
  /// On failure, the error holds the JIT's log.
  module(const context &owner, program code, const std::string &rewritten = "");

  const program &code() const { return code_; }
  cu::module handle() const { return handle_.get(); }
  /// Leaves unloading to the caller.
  cu::module release() { return handle_.release(); }

  /// `name` is what messages call the kernel.
  kernel find_kernel(const ptx::function &signature, std::string name) const;
  device_span find_variable(std::string_view symbol) const;

private:
  const context *owner_;
  program code_;
  owned<cu::module> handle_;
};

} // namespace ptxrt::loader
