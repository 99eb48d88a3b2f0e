// Which bits of an operation's result are unwritten, given those of its operands.
#pragma once

#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower {

/// Integers of the same shape. A struct has one bit for all its fields.
llvm::Type *shadow_type(llvm::Type *type);

/// Whether a twin is known to be zero.
bool is_clean(value shadow);
/// Whether any bit of a twin is set.
value any_bit(builder &ir, value shadow);

/// For an instruction that touches no memory. It is exact where bits only move or are masked, since
/// compilers pack unwritten bytes beside written ones. Elsewhere one unwritten bit spoils the rest.
value propagate_shadow(builder &ir, llvm::Instruction &operation,
                       llvm::function_ref<value(value)> shadow_of);

} // namespace ptxrt::cpu::lower
