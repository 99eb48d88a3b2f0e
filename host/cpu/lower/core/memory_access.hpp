// Every instruction that touches or orders memory goes through these, so that the modes see it.
#pragma once

#include "cpu/abi/access.hpp"
#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Gets the host memory behind an `[address]` operand, and lets `body` load, store or update it. A
/// bad address ends the kernel. `body` returns null, but for `atom` the first value that it read,
/// and for a compare-and-swap the pair of that and whether it stored.
void access_memory(instruction_lowering &op, const ptx::operand &address, uint32_t size,
                   access_mode mode, llvm::function_ref<value(value memory)> body);

void order_memory(instruction_lowering &op, memory_order order, memory_scope scope);

} // namespace ptxrt::cpu::lower
