// D = A * B + C, rounded as an H100 rounds it.
//
// For .f16, .bf16 and .tf32, products are exact. `instruction::depth` of them and the addend are
// aligned to the largest of their exponents, cut to 25 bits of fraction, and summed. A product's
// exponent is the sum of its factors', so its significand may be up to 4. An .f32 result is then
// truncated, and an .f16 one rounds to nearest even. That model is from MMA-Sim (arXiv 2511.10909),
// and from Khattak and Mikaitis (arXiv 2512.07004).
#pragma once

#include "cpu/exec/matrix/fragments.hpp"

#include <optional>

namespace ptxrt::cpu::matrix {

/// Replaces C by D.
void multiply(const instruction &operation, const dense &a, const dense &b, dense &c);

/// For `--find-nan`: two factors and the sum so far, of which a product first makes a NaN. Null if
/// it makes none, other than from NaNs.
std::optional<std::array<double, 3>> find_new_nan(const instruction &operation, const dense &a,
                                                  const dense &b, const dense &c);

/// The same as `multiply` for their shadows: an element of D is uninitialised if anything that it
/// sums is.
void multiply_shadows(const instruction &operation, const dense &a, const dense &b, dense &c);

} // namespace ptxrt::cpu::matrix
