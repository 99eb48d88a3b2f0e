// Floating-point operands and results. LLVM computes on "reals": floats and doubles.
#pragma once

#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// The exact real of a value of `type`, which is not packed. The narrow types become floats.
value to_real(builder &ir, value raw, ptx::type type, bool flushes);

/// That of each lane of a value, the lowest first.
llvm::SmallVector<value, 2> to_reals(builder &ir, value raw, ptx::type type, bool flushes);

/// What an instruction's modifiers do to its result.
struct result_mode {
  rounding direction = rounding::nearest;
  bool flushes = false;      ///< .ftz
  bool saturates = false;    ///< .sat: to [0, 1], and NaN to 0.
  bool rectifies = false;    ///< .relu
  bool stays_finite = false; ///< .satfinite
};

/// Rounds a real for each lane of `type`, and packs them. But for .f64, a NaN becomes canonical.
value from_reals(builder &ir, llvm::ArrayRef<value> reals, ptx::type type, result_mode how);

/// A real that `from_reals` rounds, in the same direction, as it would the exact result.
/// The operands are reals, and a product of two must be exact in a double unless `type` is .f64.
value compute(builder &ir, arithmetic::operation what, ptx::type type, rounding direction,
              llvm::ArrayRef<value> operands);

inline value real_like(value other, double number) {
  return llvm::ConstantFP::get(other->getType(), number);
}

} // namespace ptxrt::cpu::lower
