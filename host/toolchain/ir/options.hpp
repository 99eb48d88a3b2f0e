// What the lowering must know of the steps that follow it.
#pragma once

#include <cstdint>

namespace ptxrt::toolchain::ir {

inline constexpr uint32_t oldest_llvm = 16;
/// The release of the clang that ptxrt runs.
inline constexpr uint32_t own_llvm = 22;

struct lowering_options {
  /// The release of the back end. What it gets right by itself is left to it, for better code.
  uint32_t llvm = oldest_llvm;
  bool uses_libdevice = false;
  /// More units may be linked in, so its symbols must keep their names and types.
  bool is_partial = false;
};

} // namespace ptxrt::toolchain::ir
