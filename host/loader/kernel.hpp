// A kernel of a loaded module, which must outlive it. It checks a launch shape, and launches.
#pragma once

#include "loader/driver/context.hpp"
#include "ptx/outline.hpp"

#include <ptxrt/host/launch_shape.hpp>

namespace ptxrt::loader {

class kernel {
public:
  kernel(const context &owner, cu::function handle, const ptx::function &signature,
         std::string name)
      : owner_(&owner), handle_(handle), signature_(&signature), name_(std::move(name)) {}

  const std::string &name() const { return name_; }
  cu::function handle() const { return handle_; }
  const ptx::function &signature() const { return *signature_; }

  /// The same kernel, launched with all its blocks resident, so that they can wait for each other.
  kernel cooperative() const {
    kernel copy = *this;
    copy.is_cooperative_ = true;
    return copy;
  }
  bool is_cooperative() const { return is_cooperative_; }
  /// How many blocks of this shape the device holds at once.
  uint64_t resident_blocks(dim3 block, size_t shared) const;

  /// Throws, naming the axis or the limit, unless the device can run this shape.
  void check(const launch_shape &shape) const;

  /// Starts the kernel. `arguments` points at the value of each parameter.
  void launch(const launch_shape &shape, std::span<void *> arguments, cu::stream queue) const;

private:
  uint32_t attribute(cu::function_attribute which) const;
  uint32_t dynamic_shared_room() const;
  void allow_shared(size_t bytes) const;

  const context *owner_;
  cu::function handle_;
  const ptx::function *signature_;
  std::string name_;
  bool is_cooperative_ = false;
};

} // namespace ptxrt::loader
