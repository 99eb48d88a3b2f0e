// Converts between PTX's floating-point types and host floats, the LLVM `float` and `double` on
// which all arithmetic is done, and rounds as PTX's modifiers say.
#pragma once

#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Converts a value of `type`, which is not packed, exactly. The narrow types become `float`.
value to_host_float(builder &ir, value raw, ptx::type type, bool ftz);

/// Converts each lane of a value, the lowest first.
llvm::SmallVector<value, 2> to_host_floats(builder &ir, value raw, ptx::type type, bool ftz);

/// What an instruction's modifiers do to its result.
struct float_modifiers {
  rounding direction = rounding::nearest;
  bool ftz = false; ///< Flushes subnormals to zero.
  bool sat = false; ///< Clamps to [0, 1], and turns NaN into 0.
  bool relu = false;
  bool satfinite = false;
};

/// Rounds a host float for each lane of `type`, and packs them. NaNs but for .f64 become canonical.
value from_host_floats(builder &ir, llvm::ArrayRef<value> floats, ptx::type type,
                       float_modifiers mods);

/// Emits an operation on host floats. `from_host_floats`, in the same direction, rounds the result
/// as it would the exact one. Unless `type` is .f64, products must be exact in a double.
value compute(builder &ir, arithmetic::operation what, ptx::type type, rounding direction,
              llvm::ArrayRef<value> operands);

inline value float_like(value other, double constant) {
  return llvm::ConstantFP::get(other->getType(), constant);
}

} // namespace ptxrt::cpu::lower
