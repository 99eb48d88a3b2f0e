#pragma once

#include "cpu/lower/core/memory_access.hpp"

namespace ptxrt::cpu::lower {

/// What one instruction does to an mbarrier. Each value has 32 bits, and null stands for zero.
struct mbarrier_change {
  value arrivals = nullptr; ///< Negative to await more in this phase.
  value drops = nullptr;
  value bytes = nullptr;
  bool may_complete = true;
  memory_order order = memory_order::release;
};

/// The state space of an mbarrier's address: shared, or else generic.
ptx::space take_shared(instruction_lowering &op);

/// Returns the state before the change. Misuse ends the kernel.
value change_mbarrier(instruction_lowering &op, const ptx::operand &address, ptx::space where,
                      const mbarrier_change &change);

} // namespace ptxrt::cpu::lower
