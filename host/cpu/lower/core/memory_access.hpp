// Emits memory accesses and fences. Every instruction that touches or orders memory uses these, so
// that `--check`, `--seed` and `--stats` see it.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// In bytes. An instruction that touches more makes several accesses.
inline constexpr uint32_t widest_access = 16;

/// Translates an `[address]` operand to host memory, and lets `body` load, store or update that. A
/// bad address ends the kernel. `body` returns null, except that for `atom` it returns the first
/// value that it read, and for a compare-and-swap LLVM's pair of that value and success.
void access_memory(instruction_lowering &op, const ptx::operand &address, uint32_t size,
                   access_mode mode, llvm::function_ref<value(value memory)> body);

/// The same for one of a run of accesses, `offset` bytes past the operand. `offset` has 64 bits.
void access_memory(instruction_lowering &op, const ptx::operand &address, value offset,
                   uint32_t size, access_mode mode, llvm::function_ref<value(value memory)> body);

/// Ends the kernel unless an address is aligned to more than its accesses would need.
void require_alignment(instruction_lowering &op, const ptx::operand &address, uint32_t alignment,
                       access_mode mode);

void order_memory(instruction_lowering &op, memory_order order, memory_scope scope);

// The modifiers that several families of memory instructions share.

inline std::optional<memory_scope> take_scope(instruction_lowering &op) {
  using enum memory_scope;
  const std::optional<size_t> found = op.take_one_of({".cta", ".cluster", ".gpu", ".sys"});
  return found ? std::optional(std::array{block, block, device, system}[*found]) : std::nullopt;
}

inline memory_scope require_scope(instruction_lowering &op) {
  const std::optional<memory_scope> scope = take_scope(op);
  if (!scope) {
    op.fail("it needs a scope");
  }
  return *scope;
}

inline bool may_be_global(ptx::space where) {
  return where == ptx::space::generic || where == ptx::space::global;
}

/// Requires `count` operands, and with .L2::cache_hint a cache policy too, which is ignored.
inline void take_cache_hint(instruction_lowering &op, bool is_allowed, size_t count) {
  const bool has_hint = is_allowed && op.take(".L2::cache_hint");
  op.require_operands(count + (has_hint ? 1 : 0));
  if (has_hint) {
    op.in(count, ptx::u64);
  }
}

} // namespace ptxrt::cpu::lower
