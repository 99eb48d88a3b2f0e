// The special registers, such as %tid and %clock, for mov and cvt. Their tables are in the .cpp.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Null unless the operand is a special register, which only mov and cvt may read.
value read_special_register(instruction_lowering &op, const ptx::operand &from, ptx::type as,
                            type_check check);

/// Expands a whole vector, such as `%tid`, to its four components in braces. Other operands stay.
ptx::operand expand_special_vector(const ptx::operand &from);

} // namespace ptxrt::cpu::lower
