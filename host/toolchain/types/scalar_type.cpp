#include "toolchain/types/scalar_type.hpp"

#include "strings.hpp"
#include "toolchain/support/error.hpp"

#include <array>

namespace ptxrt::toolchain {

std::span<const scalar_type> scalar_type::all() {
  static constexpr auto types = std::to_array<scalar_type>({
      {"i8", 'i', 1},
      {"i16", 'i', 2},
      {"i32", 'i', 4},
      {"i64", 'i', 8},
      {"u8", 'u', 1},
      {"u16", 'u', 2},
      {"u32", 'u', 4},
      {"u64", 'u', 8},
      {"bool", 'b', 1},
      {"f16", 'f', 2},
      {"bf16", 'f', 2},
      {"f32", 'f', 4},
      {"f64", 'f', 8},
  });
  return types;
}

const scalar_type &scalar_type::named(std::string_view name) {
  for (const scalar_type &type : all()) {
    if (type.name == name) {
      return type;
    }
  }
  throw error("'{}' is not one of the types {}", name, join(all(), " ", &scalar_type::name));
}

} // namespace ptxrt::toolchain
