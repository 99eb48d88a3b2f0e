// The addresses of a module's variables and functions. The executor chooses them when the module
// loads, and the code is compiled for them.
#pragma once

#include "cpu/abi/thread.hpp"
#include "ptx/outline.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu {

struct placement {
  static constexpr uint64_t function_stride = 16;

  /// Of each global and constant variable, within its state space.
  std::unordered_map<std::string_view, uint64_t> addresses;
  region constants = {};
  uint64_t code = 0;

  uint64_t function_address(size_t index) const { return code + index * function_stride; }
};

/// The key in `placement::addresses` of a global or constant variable that a function declares,
/// whose own name need not be unique.
inline std::string function_variable_name(const ptx::outline &outline,
                                          const ptx::declaration &item) {
  return fmt::format("{}@{}", item.name, item.name.data() - outline.source().data());
}

} // namespace ptxrt::cpu
