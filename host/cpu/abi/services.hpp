// The executor's functions that generated code calls. Each runs on its thread's fiber, and most
// may suspend or end the thread.
#pragma once

#include "cpu/abi/access.hpp"
#include "cpu/abi/thread.hpp"

namespace ptxrt::cpu::services {

/// The host memory behind a generic address. `what` is an `access`.
std::byte *translate(thread_state *thread, uint64_t address, uint64_t what);
[[noreturn]] void bad_access(thread_state *thread, uint64_t address, uint64_t what);

/// The target of an indirect call, if its frame has this signature.
device_function resolve_call(thread_state *thread, uint64_t address, uint64_t signature,
                             uint32_t line);

enum class fault : uint8_t {
  trap,
  stack_overflow,
  stack_pointer,
  branch_index,
  mbarrier,
  mbarrier_space,
  bulk_size,
  cluster_mask
};
[[noreturn]] void fail(thread_state *thread, fault what, uint32_t line);
[[noreturn]] void exit_thread(thread_state *thread);

void yield(thread_state *thread, uint32_t line);
/// Waits for the lanes of the warp that have not reached this point. See `lockstep`.
void converge(thread_state *thread, uint32_t point, uint32_t line);
/// See `spin_tracker::record_poll`.
void record_poll(thread_state *thread, const std::byte *word, uint32_t size);
void sleep(thread_state *thread, uint32_t nanoseconds, uint32_t line);
/// In nanoseconds.
uint64_t read_clock();

enum class collective : uint8_t {
  sync,
  shuffle_up,
  shuffle_down,
  shuffle_butterfly,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  ballot,
  elect,
  match_any,
  match_all,
  sum,
  min_signed,
  max_signed,
  min_unsigned,
  max_unsigned,
  bit_and,
  bit_or,
  bit_xor,
  // The instructions of matrix.hpp. One that accesses memory also orders it, as `sync` does.
  matrix,
  matrix_access,
};

/// Waits for the lanes in `mask`. Returns the result in the low half and the predicate in the high.
/// A shuffle's `value` holds its lane operand in bits 32 to 36 and its bounds from bit 40 on.
uint64_t warp_collective(thread_state *thread, collective operation, uint32_t mask, uint64_t value,
                         uint32_t line);
/// `offset` is the instruction's in the source, since a line may hold several.
uint32_t active_mask(thread_state *thread, uint32_t line, uint32_t offset);

/// `threads` is zero for the whole block. Returns the count of true predicates in the low half and
/// of threads in the high.
uint64_t barrier_sync(thread_state *thread, uint32_t id, uint32_t threads, uint32_t predicate,
                      uint32_t line, uint32_t is_aligned);
void barrier_arrive(thread_state *thread, uint32_t id, uint32_t threads, uint32_t line,
                    uint32_t is_aligned);

/// `barrier.cluster`, which counts every thread of the block that has not exited.
void cluster_arrive(thread_state *thread, memory_order order, uint32_t line);
void cluster_wait(thread_state *thread, uint32_t line);

/// `cp.async`, with generic addresses. It poisons the target at once, and copies as late as PTX
/// allows: at the wait.
void start_copy(thread_state *thread, uint64_t to, uint64_t from, uint32_t size,
                uint32_t source_size, uint32_t line);
void commit_copies(thread_state *thread);
/// Completes all committed groups but the last `groups_left`.
void await_copies(thread_state *thread, uint32_t groups_left);

/// A function that NVIDIA's driver provides to PTX, such as vprintf.
struct system_call {
  std::string_view name;
  std::vector<uint64_t> result_sizes;
  std::vector<uint64_t> parameter_sizes;
  device_function entry;
};

const system_call *find_system_call(std::string_view name);

} // namespace ptxrt::cpu::services
