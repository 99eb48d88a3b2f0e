#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Null unless the operand is a special register, which only mov and cvt may read.
value read_special_register(step &s, const ptx::operand &from, ptx::type as, fit width);

/// `%tid` and its kin, without a component, as their four axes in braces. Others are left alone.
ptx::operand as_axes(const ptx::operand &from);

} // namespace ptxrt::cpu::lower
