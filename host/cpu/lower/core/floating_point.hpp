// Floating-point operands and results. LLVM computes on "reals": floats and doubles.
#pragma once

#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// The exact real of a value of `type`, which is not packed. The narrow types become floats.
value to_host_float(builder &ir, value raw, ptx::type type, bool ftz);

/// That of each lane of a value, the lowest first.
llvm::SmallVector<value, 2> to_host_floats(builder &ir, value raw, ptx::type type, bool ftz);

/// What an instruction's modifiers do to its result.
struct float_modifiers {
  rounding direction = rounding::nearest;
  bool ftz = false;       ///< .ftz
  bool sat = false;       ///< .sat: to [0, 1], and NaN to 0.
  bool relu = false;      ///< .relu
  bool satfinite = false; ///< .satfinite
};

/// Rounds a real for each lane of `type`, and packs them. But for .f64, a NaN becomes canonical.
value from_host_floats(builder &ir, llvm::ArrayRef<value> floats, ptx::type type,
                       float_modifiers mods);

/// A real that `from_reals` rounds, in the same direction, as it would the exact result.
/// The operands are reals, and a product of two must be exact in a double unless `type` is .f64.
value compute(builder &ir, arithmetic::operation what, ptx::type type, rounding direction,
              llvm::ArrayRef<value> operands);

inline value float_like(value other, double constant) {
  return llvm::ConstantFP::get(other->getType(), constant);
}

} // namespace ptxrt::cpu::lower
