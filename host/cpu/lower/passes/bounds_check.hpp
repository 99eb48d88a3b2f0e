// Emits the check of bounds and alignment that precedes a memory access.
#pragma once

#include "cpu/abi/access.hpp"
#include "cpu/lower/support/builder.hpp"

namespace ptxrt::cpu::lower {

/// The memory that an address may lie in.
struct memory_range {
  value start;
  value size;
  value host;
};

/// The range of shared, local or parameter memory. Only local memory needs `local_top`.
memory_range window_range(builder &ir, value thread, value block, value local_top,
                          ptx::space where);
memory_range allocation_range(builder &ir, value block, value address, access_kind kind);

struct checked_access {
  value is_bad;
  value host;
};

checked_access check_bounds(builder &ir, const memory_range &memory, value address, uint32_t size);

/// As `services::translate`, for a global address. Lowering leaves these checks as calls, which
/// are quick to compile, and which each engine may replace in its own way.
std::byte *translate_global(thread_state *thread, uint64_t address, uint64_t what);
/// The `what` argument of a call to `translate_global` or `services::translate`.
access access_of(const llvm::CallInst &translation);

/// Emits such a call's check inline, and returns the host memory. It leaves `ir` in the block that
/// a bad address leads to, for the caller to report that.
value expand_translation(builder &ir, value thread, const llvm::CallInst &translation);

/// Expands each call of `translate_global`, for the fiber engine.
void inline_global_checks(llvm::Function &function);

} // namespace ptxrt::cpu::lower
