// Follows, bit by bit, which values of a function come from something that nothing wrote.
//
// This works on the IR that the rules emit, so they need not know of it. Each value gets a twin in
// which a set bit is an unwritten one, and each piece of memory a twin in which it is a written
// one.
#pragma once

#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower {

// Markers, which `follow_written_bits` replaces. They serve integers of up to 64 bits.

/// The twin of `operand`, in 64 bits.
value get_shadow(builder &ir, value operand);
/// `operand`, with this twin. Both have 64 bits.
value with_shadow(builder &ir, value operand, value bits);
/// `memory`, which is the device's, with this twin. Stores to it may fail the check.
value with_shadow_memory(builder &ir, value memory, value shadow);

/// Rewrites a finished function, for `--check`.
void instrument_shadow(llvm::Function &function);

} // namespace ptxrt::cpu::lower
