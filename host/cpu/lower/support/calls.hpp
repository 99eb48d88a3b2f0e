// Finds the calls that lowering made to functions of the host.
#pragma once

#include "cpu/lower/support/builder.hpp"

#include <llvm/IR/InstIterator.h>

namespace ptxrt::cpu::lower {

inline std::vector<llvm::CallInst *> calls_in(llvm::Function &function) {
  std::vector<llvm::CallInst *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      found.push_back(call);
    }
  }
  return found;
}

/// Whether `call` goes to any of these.
template <class... Functions> bool calls(const llvm::CallInst &call, Functions *...functions) {
  builder ir(call.getContext());
  return (... ||
          (call.getCalledOperand() == ir.host_pointer(reinterpret_cast<const void *>(functions))));
}

} // namespace ptxrt::cpu::lower
