// Spills the values that are live across suspend points, as LLVM does for coroutines.
#pragma once

#include "cpu/lower/loops/loops.hpp"

#include <llvm/ADT/MapVector.h>

namespace ptxrt::cpu::lower::loops {

/// Where a thread may stop and later resume. Both blocks are its own, and `stop` starts out empty.
struct suspend_point {
  llvm::BasicBlock *stop;
  llvm::BasicBlock *resume;
};

/// Each spilled value gets an array, with an element for each thread.
class spilled_values {
public:
  /// Finds the live values, while each `stop` still branches to its `resume`. The entry block's
  /// values are never spilled.
  spilled_values(llvm::Function &body, llvm::ArrayRef<suspend_point> suspends);

  /// Call this once those branches are gone. Returns the total size of the arrays.
  size_t spill_and_reload(llvm::Instruction *thread, uint32_t threads) const;

private:
  struct liveness {
    std::vector<suspend_point> suspends;
    bool is_in_cycle = false;
  };

  llvm::MapVector<llvm::Instruction *, liveness> live_;
};

} // namespace ptxrt::cpu::lower::loops
