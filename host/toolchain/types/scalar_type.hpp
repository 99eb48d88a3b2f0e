// The types of number that an argument or a buffer can hold, such as i32 and f16.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ptxrt::toolchain {

struct scalar_type {
  std::string_view name;
  char kind; ///< As NumPy writes it: i, u, f or b.
  uint32_t size;

  static std::span<const scalar_type> all();
  /// Throws, listing the types.
  static const scalar_type &named(std::string_view name);
};

} // namespace ptxrt::toolchain
