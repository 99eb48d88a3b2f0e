// Passes that know how lowering writes its IR, and so do what LLVM's do slowly or not at all.
#pragma once

#include <llvm/IR/Function.h>

namespace ptxrt::cpu::lower {

/// Turns each register that is written once, before all its reads, into a value. That is most of
/// them. LLVM's own passes would see the poison as a second write, and walk all blocks for each.
void promote_single_store_registers(llvm::Function &function);

/// Each `.f32` result that is a NaN is made canonical. In a chain of arithmetic, which passes a NaN
/// on, only the last needs that. It must run before `instcombine`, which rearranges the pattern.
void elide_nan_canonicalisation(llvm::Function &function);

} // namespace ptxrt::cpu::lower
