// The parts of a lowered module that are compiled together. The module itself stays as it is.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

namespace ptxrt::cpu::lower {

/// The roots, and the defined functions that they name at any depth, but for those in `known`.
/// They are added to `known`.
std::vector<llvm::Function *> reachable_functions(llvm::ArrayRef<llvm::Function *> roots,
                                                  llvm::DenseSet<llvm::Function *> &known);

/// A new module with copies of one or more functions, which declares whatever else they name.
std::unique_ptr<llvm::Module> extract_functions(llvm::ArrayRef<llvm::Function *> functions);

} // namespace ptxrt::cpu::lower
