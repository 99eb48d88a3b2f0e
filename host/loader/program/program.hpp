// A PTX module before it is loaded: its text and outline, and which parts of a runtime it uses.
#pragma once

#include "ptx/outline.hpp"
#include "strings.hpp"

namespace ptxrt::loader {

/// What a set of kernels can reach, of our runtime and of NVIDIA's.
struct runtime_use {
  bool ring = false;
  bool heap = false;
  bool assertion = false;
  bool driver_printf = false;
  bool driver_heap = false;
  bool driver_assertion = false;
  /// Functions that the module declares, and that neither it nor a driver defines.
  std::vector<std::string_view> undefined;
};

class program {
public:
  /// `name` is for messages. Throws if the top level of the PTX is malformed.
  program(std::string name, std::string ptx);

  const std::string &name() const { return name_; }
  const ptx::outline &outline() const { return outline_; }

  /// The same program after a rewrite.
  program with_text(std::string ptx) const;

  /// Whether it has been through rewrite/bind.hpp, even if that changed nothing.
  bool is_bound() const { return is_bound_; }
  void mark_bound() { is_bound_ = true; }

  /// Its kernels, without those of helper_kernels.hpp.
  std::vector<const ptx::function *> user_kernels() const;
  /// Whether it has got the kernel that runs its `main`.
  bool has_main() const;

  bool is_linked_with_ptxrt() const;
  runtime_use use_by(const std::vector<const ptx::function *> &kernels) const;
  /// Includes functions that no kernel calls, as the module may be meant for linking.
  runtime_use use_by_any_function() const;
  /// Whether a kernel may recurse, call through a pointer or use `alloca`. Otherwise the driver
  /// knows the stack size statically, and reserves it by itself.
  bool has_dynamic_stack() const;

private:
  std::string name_;
  ptx::outline outline_;
  bool is_bound_ = false;
};

} // namespace ptxrt::loader
