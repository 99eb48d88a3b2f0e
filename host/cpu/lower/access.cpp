#include "cpu/lower/access.hpp"

#include "cpu/lower/address.hpp"

namespace ptxrt::cpu::lower {

void access_memory(step &s, const ptx::operand &address, uint32_t size, access_mode mode,
                   llvm::function_ref<value(value memory)> body) {
  if (mode.is_strong()) {
    s.function.spend_fuel(polling_cost);
  }
  const memory_operand target = resolve_memory(s, address, size, mode);
  body(target.host != nullptr ? target.host : host_memory(s, target));
}

void order_memory(step &s, memory_order order, memory_scope) {
  s.ir.CreateFence(order == memory_order::seq_cst ? llvm::AtomicOrdering::SequentiallyConsistent
                                                  : llvm::AtomicOrdering::AcquireRelease);
}

} // namespace ptxrt::cpu::lower
