// Optimisations that rely on the form of lowered IR, and so do what LLVM's passes do slowly or not
// at all.
#pragma once

#include <llvm/IR/Function.h>

namespace ptxrt::cpu::lower {

/// mem2reg for each register with one store that dominates its loads, which is most of them. LLVM's
/// own pass would see the poison as a second store, and walk all blocks for each.
void promote_single_store_registers(llvm::Function &function);

/// Lowering canonicalises each `.f32` NaN. In a chain of arithmetic, which propagates NaN, only the
/// last result needs that. This must run before `instcombine` changes the pattern.
void elide_nan_canonicalisation(llvm::Function &function);

/// Makes atomics on shared memory plain, as a thread cannot be suspended in the middle of one.
/// Lowering gives them the scope of one thread, which on x86 still takes a lock.
void lower_shared_atomics(llvm::Function &function);

} // namespace ptxrt::cpu::lower
