#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <memory>

namespace ptxrt::cpu::lower {

/// Holds a module's lowered IR, and makes native code of the parts that are asked for. One thread
/// may use it at a time. It throws `ptx::error` if LLVM fails.
class jit {
public:
  jit();
  ~jit();

  llvm::Module &module() const;
  /// Ends the lowering.
  void verify() const;

  /// Compiles whatever these functions can reach that has no code yet.
  void compile(llvm::ArrayRef<llvm::Function *> roots);
  void *address_of(llvm::StringRef name) const;

  /// A module of its own with copies of the functions, which declares whatever else they name.
  std::unique_ptr<llvm::Module> copy(llvm::ArrayRef<llvm::Function *> functions) const;
  /// `pipeline` is in the syntax of `opt -passes`.
  void optimize(llvm::Module &unit, llvm::StringRef pipeline) const;
  /// Generates the unit's code, after which `address_of` finds its functions.
  void add(llvm::Module &unit) const;

private:
  struct state;
  std::unique_ptr<state> state_;
};

/// The roots, and the defined functions that they name at any depth, but for those in `known`.
/// They are added to `known`.
std::vector<llvm::Function *> newly_reached(llvm::ArrayRef<llvm::Function *> roots,
                                            llvm::DenseSet<llvm::Function *> &known);

} // namespace ptxrt::cpu::lower
