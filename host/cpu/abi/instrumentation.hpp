// The calls that generated code makes only when `modes::is_instrumented`. The executor defines
// them: it applies the schedule and passes each event to its observers.
#pragma once

#include "cpu/abi/access.hpp"
#include "cpu/abi/modes.hpp"
#include "cpu/abi/thread.hpp"

namespace ptxrt::cpu::instrumentation {

/// Like `services::translate`. Under `--check` it also sets `thread->access_shadow`.
/// `address_shadow` has the uninitialised bits of the address.
std::byte *begin_access(thread_state *thread, uint64_t address, uint64_t what,
                        uint64_t address_shadow);
using access_service = decltype(&begin_access);

/// The checker's own `begin_access`, specialised for this access. It bypasses the executor and any
/// other observer, because these calls take most of the time of `--check`.
access_service checker_service_for(access what);

/// Whether only the checker needs the access. A seeded schedule may pause around a strong one.
inline bool goes_to_checker(const modes &mode, access_mode what) {
  return mode.check && !(what.is_strong() ? mode.is_deterministic() : mode.stats);
}

/// The function that generated code calls to begin this access.
inline access_service service_for(const modes &mode, access what) {
  return goes_to_checker(mode, what.mode) ? checker_service_for(what) : begin_access;
}

/// What a function does with the value of a volatile load, an atomic or a call.
enum class load_use : uint8_t {
  data,
  test, ///< It decides a branch, and is not stored.
  poll, ///< It may decide whether the load is repeated.
  unused,
  returned, ///< The use depends on the caller.
};
/// Follows every strong access. A compare-and-swap may not have stored.
void end_access(thread_state *thread, uint32_t has_stored, load_use use);
void checker_end_access(thread_state *thread, uint32_t has_stored, load_use use);
void fence(thread_state *thread, memory_order order, memory_scope scope);
/// Follows a call, so that a thread that then spins is not reported in the function that it left.
void end_call(thread_state *thread, uint32_t line);

/// The uses of an uninitialised value that `--check` reports.
enum class use : uint8_t { branch, address, global_memory, collective, system_call };
/// It returns, unless the thread cannot go on.
void use_uninitialised(thread_state *thread, use what, uint32_t line);
/// The current access stores `size` bytes with these uninitialised `bits`. `shadow` points to the
/// shadow of those bytes.
void store_uninitialised(thread_state *thread, uint64_t bits, const std::byte *shadow,
                         uint32_t size);

/// Faults that generated code finds by itself.
enum class hazard : uint8_t {
  division_by_zero,
  cached_load, ///< The current access is an `ld.global.nc`, which may be stale.
  overrun      ///< The compiler's own check says that the next access leaves its array.
};
void meet_hazard(thread_state *thread, hazard what, uint32_t line);
/// Under `--find-nan`. The instruction has `count` operands, of `width` bits each.
void make_nan(thread_state *thread, uint32_t line, uint32_t width, uint32_t count, double a,
              double b, double c);

/// What an allocator tells the checker, with two operands.
enum class annotation : uint8_t {
  heap,      ///< Blocks come from the rest of the allocation, from this address on.
  allocated, ///< A block's address, which may be null, and its size.
  freed,     ///< A block's address.
  copying,   ///< Whether the thread now copies a block whole, with its uninitialised bytes.
  reused,    ///< A block's address and size. Its earlier accesses race with nothing.
};
void annotate(thread_state *thread, annotation what, uint64_t first, uint64_t second,
              uint32_t line);

} // namespace ptxrt::cpu::instrumentation
