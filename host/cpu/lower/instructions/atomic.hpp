// What the other reductions, red.async and cp.reduce, share with atomic.cpp.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Updates one element of memory, and returns what it held.
using update = std::function<value(value memory, value operand)>;

/// Takes the operation of a reduction in shared memory that signals an mbarrier. Those are only of
/// 32-bit integers, and the sum of .u64.
update take_shared_reduction(instruction_lowering &op);
/// Takes the operation of a bulk reduction into global memory.
update take_bulk_reduction(instruction_lowering &op);

} // namespace ptxrt::cpu::lower
