// Optimises lowered IR and makes native code of it, with LLVM's ORC.
#pragma once

#include "cpu/lower/compile.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>

namespace ptxrt::cpu::lower {

/// Holds a module's lowered IR, and compiles copies of the functions that are asked for. One thread
/// may use it at a time. It throws `ptx::error` if LLVM fails.
class jit {
public:
  jit();

  llvm::Module &module() { return module_; }
  static void verify(const llvm::Function &function);

  /// For the fiber engine. Compiles all that `roots` can reach and this back end has not compiled.
  void compile(llvm::ArrayRef<llvm::Function *> roots, back_end effort);
  llvm::orc::ExecutorAddr lookup(const llvm::Function &compiled, back_end effort);

  /// For the loop engine. Null if that engine cannot run the kernel.
  std::optional<loop_code> compile_loops(llvm::Function &kernel, const loop_shape &shape);

private:
  /// Each back end has its own copy of a function, under the same name.
  struct tier {
    std::unique_ptr<llvm::TargetMachine> machine;
    llvm::orc::JITDylib *library = nullptr;
    llvm::DenseSet<llvm::Function *> compiled;
  };

  tier &tier_of(back_end effort);
  /// `pipeline` lists function passes, as `opt -passes` does.
  void optimize(llvm::Function &function, llvm::StringRef pipeline);
  void emit(llvm::Module &unit, back_end effort);

  llvm::orc::JITTargetMachineBuilder host_;
  std::unique_ptr<llvm::orc::LLJIT> orc_;
  tier quick_;
  tier optimizing_;
  llvm::LLVMContext context_;
  llvm::Module module_{"ptx", context_};
  size_t thread_loops_ = 0;
};

} // namespace ptxrt::cpu::lower
