// What generated code calls under `--check`, `--seed` or `--stats`.
#pragma once

#include "cpu/abi/access.hpp"
#include "cpu/abi/thread.hpp"

namespace ptxrt::cpu::watch {

/// Like `services::translate`. Under `--check` it also sets `thread->written`. `unwritten` has the
/// bits of the address that nothing wrote.
std::byte *begin_access(thread_state *thread, uint64_t address, uint64_t what, uint64_t unwritten);
/// `begin_access`, or a faster equal for this access.
using access_service = decltype(&begin_access);
access_service service_for(access what);
/// What a function does with the value of a volatile load, an atomic or a call.
enum class load_use : uint8_t {
  data,
  test, ///< It decides a branch, and is not stored.
  poll, ///< It may decide whether the load is repeated.
  unused,
  returned, ///< It is for the caller to say.
};
/// Follows every strong access. A compare-and-swap may not have stored.
void end_access(thread_state *thread, uint32_t has_stored, load_use use);
void fence(thread_state *thread, memory_order order, memory_scope scope);
/// Follows a call, so that a thread that then spins is not placed in the function that it has left.
void end_call(thread_state *thread, uint32_t line);

enum class use : uint8_t { branch, address, global_memory, collective, system_call };
[[noreturn]] void use_unwritten(thread_state *thread, use what, uint32_t line);
/// The access that was begun last stores `size` bytes with these unwritten bits, under `twin`.
void store_unwritten(thread_state *thread, uint64_t bits, const std::byte *twin, uint32_t size);

/// What an allocator says about itself, with two operands.
enum class annotation : uint8_t {
  heap,      ///< Blocks come from the rest of the allocation, from this address on.
  allocated, ///< A block's address, which may be null, and its size.
  freed,     ///< A block's address.
  copying,   ///< Whether the thread now copies a block as it is, padding and unwritten bytes too.
};
void annotate(thread_state *thread, annotation what, uint64_t first, uint64_t second,
              uint32_t line);

} // namespace ptxrt::cpu::watch
