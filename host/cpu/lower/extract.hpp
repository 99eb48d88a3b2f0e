// Copies functions into a module of their own for compiling, as llvm-extract does. The lowered
// module stays unchanged, so that each engine and back end can start from it.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

namespace ptxrt::cpu::lower {

/// The defined functions that the roots can reach, the roots first. Those in `known` are skipped,
/// and the rest are added to it.
std::vector<llvm::Function *> reachable_functions(llvm::ArrayRef<llvm::Function *> roots,
                                                  llvm::DenseSet<llvm::Function *> &known);

/// A new module with copies of one or more functions, and declarations of what they refer to.
std::unique_ptr<llvm::Module> extract_functions(llvm::ArrayRef<llvm::Function *> functions);

} // namespace ptxrt::cpu::lower
