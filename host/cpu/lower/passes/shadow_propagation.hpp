// The rules by which shadow.hpp derives the shadow of a result from those of its operands.
#pragma once

#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower {

/// An integer or a vector of integers of the same size. A struct has one bit for all its fields.
llvm::Type *shadow_type(llvm::Type *type);

/// Whether a shadow is known to be zero.
bool is_clean(value shadow);
/// Whether any bit of a shadow is set.
value any_bit(builder &ir, value shadow);

/// For an instruction that touches no memory. The shadow is exact where bits only move or are
/// masked, since compilers pack uninitialised bytes beside initialised ones. Elsewhere, one
/// uninitialised bit makes the whole result uninitialised.
value propagate_shadow(builder &ir, llvm::Instruction &operation,
                       llvm::function_ref<value(value)> shadow_of);

} // namespace ptxrt::cpu::lower
