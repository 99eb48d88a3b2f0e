#pragma once

#include "cpu/lower/loops/loops.hpp"

#include <llvm/ADT/MapVector.h>

namespace ptxrt::cpu::lower::loops {

/// A place where a thread may stop. Both blocks are its own, and `stop` starts out empty.
struct suspend_point {
  llvm::BasicBlock *stop;
  llvm::BasicBlock *resume;
};

/// The values that a thread needs across cuts. Each has an array with an element for each thread.
class spilled_values {
public:
  /// While each `stop` still leads to its `resume`. The entry block's values are never saved.
  spilled_values(llvm::Function &body, llvm::ArrayRef<suspend_point> suspends);

  /// Once the cuts are made. Returns the size of the arrays.
  size_t spill_and_reload(llvm::Instruction *thread, uint32_t threads) const;

private:
  struct crossing {
    std::vector<suspend_point> suspends;
    bool is_in_cycle = false;
  };

  llvm::MapVector<llvm::Instruction *, crossing> live_;
};

} // namespace ptxrt::cpu::lower::loops
