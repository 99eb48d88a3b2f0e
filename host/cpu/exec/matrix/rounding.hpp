// What the scalar and the vector form of a floating-point product share.
#pragma once

#include "cpu/abi/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace ptxrt::cpu::matrix {

inline constexpr uint32_t float_exponent = 0x7F80'0000;
inline constexpr uint32_t float_magnitude = 0x7FFF'FFFF;
inline constexpr uint32_t tf32_bits = ~0U << 13;
/// The bits of a double that a float keeps.
inline constexpr uint64_t float_bits = ~uint64_t{0} << (52 - 23);

inline float min_normal(element type) { return type == element::f16 ? 0x1p-14F : 0x1p-126F; }

/// Rounds to the nearest multiple of an .f16's last place. It may be too large for an .f16.
inline double round_to_half(double exact) {
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & uint64_t{0x7FF} << 52);
  const double shift = std::max(power, 0x1p-14) * 0x1.8p42;
  return std::copysign(exact + shift - shift, exact);
}

inline bool sums_in_halves(const instruction &operation) {
  return operation.c.type == element::f16 && operation.d.type == element::f16;
}

} // namespace ptxrt::cpu::matrix
