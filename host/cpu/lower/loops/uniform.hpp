// What follows from a whole block running on one host thread.
#pragma once

#include <llvm/IR/Function.h>

namespace ptxrt::cpu::lower::loops {

/// Gives a thread's body a new entry block, with the values that are the same for every thread and
/// safe to compute early. They are then computed once a round, and never saved.
llvm::BasicBlock *hoist_uniform_values(llvm::Function &body, uint32_t parameter_size);

/// Makes atomics on shared memory plain, as a thread cannot be stopped in the middle of one.
void lower_shared_atomics(llvm::Function &body);

} // namespace ptxrt::cpu::lower::loops
