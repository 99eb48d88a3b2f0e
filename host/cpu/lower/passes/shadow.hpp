// Instruments a function to track uninitialised bits, as MemorySanitizer does.
//
// The pass works on the IR that the instructions emit, so they need not know of it. Each value gets
// a shadow in which a set bit means uninitialised. Memory gets a shadow in which a set bit means
// initialised, so that fresh pages are uninitialised.
#pragma once

#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower {

// These emit markers, which `instrument_shadow` replaces. Integers may have up to 64 bits.

/// The shadow of `operand`, in 64 bits.
value get_shadow(builder &ir, value operand);
/// Returns `operand` with this shadow. Both have 64 bits.
value with_shadow(builder &ir, value operand, value bits);
/// Returns a pointer to device memory, with this shadow memory. Stores to it are checked.
value with_shadow_memory(builder &ir, value memory, value shadow);

/// Rewrites a finished function, for `--check`.
void instrument_shadow(llvm::Function &function);

} // namespace ptxrt::cpu::lower
