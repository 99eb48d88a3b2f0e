#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Null unless the operand is a special register, which only mov and cvt may read.
value read_special_register(instruction_lowering &op, const ptx::operand &from, ptx::type as,
                            type_check check);

/// `%tid` and its kin, without a component, as their four axes in braces. Others are left alone.
ptx::operand expand_special_vector(const ptx::operand &from);

} // namespace ptxrt::cpu::lower
