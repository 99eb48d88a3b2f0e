#include "cpu/abi/services.hpp"

#include "cpu/abi/translation.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <chrono>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::services {
namespace {

template <class Explain>
[[noreturn]] void fail_with(thread_state *thread, uint32_t line, Explain explain) {
  fiber &self = fiber::of(thread);
  self.owner->fail(self, line, explain);
}

thread_local uint64_t *simulated_time = nullptr;
thread_local bool has_read_clock = false;

[[noreturn]] void fail_barrier(thread_state *thread, uint32_t id, uint32_t threads, uint32_t line) {
  fail_with(thread, line, [&] {
    return failure{
        cu::result::illegal_instruction,
        fmt::format("barrier {} for {} threads; there are 16 barriers, and they count from 1 "
                    "to 32 whole warps",
                    id, threads)};
  });
}

uint64_t join_barrier(thread_state *thread, uint32_t id, uint32_t threads, barrier::arrival how) {
  if (id >= limits::barriers || threads % 32 != 0 || threads > limits::block_threads ||
      (threads == 0 && !how.waits)) [[unlikely]] {
    fail_barrier(thread, id, threads, how.line);
  }
  fiber &self = fiber::of(thread);
  self.line = how.line;
  self.barrier = id;
  self.owner->join_barrier(self, how);
  return self.result;
}

} // namespace

std::byte *translate(thread_state *thread, uint64_t address, uint64_t what) {
  std::byte *host = find_memory(*thread, address, std::bit_cast<access>(what));
  if (host == nullptr) {
    bad_access(thread, address, what);
  }
  return host;
}

void bad_access(thread_state *thread, uint64_t address, uint64_t what) {
  const auto wanted = std::bit_cast<access>(what);
  fail_with(thread, wanted.line, [&] {
    return access_failure(fiber::of(thread).owner->owner().memory(), *thread, address, wanted);
  });
}

device_function resolve_call(thread_state *thread, uint64_t address, uint64_t signature,
                             uint32_t line) {
  const lower::compiled_function *target =
      fiber::of(thread).owner->owner().code().owner->function_at(address);
  if (target == nullptr || target->signature != signature) {
    fail_with(thread, line, [&] {
      return failure{cu::result::invalid_pc,
                     fmt::format("call to {:#x}, which is {}", address,
                                 target == nullptr ? "no function of this module"
                                                   : "a function of another type")};
    });
  }
  return target->entry;
}

void fail(thread_state *thread, fault what, uint32_t line) {
  fail_with(thread, line, [&] { return fault_failure(*thread, what); });
}

void exit_thread(thread_state *thread) { fiber::of(thread).owner->exit(fiber::of(thread)); }

void yield(thread_state *thread) { fiber::of(thread).owner->yield(fiber::of(thread)); }

void record_poll(thread_state *thread, const std::byte *word, uint32_t size) {
  fiber::of(thread).owner->spins_of(thread->warp).note_poll(thread->lane, word, size);
}

void converge(thread_state *thread, uint32_t point) {
  fiber::of(thread).owner->converge(fiber::of(thread), point);
}

void sleep(thread_state *thread, uint32_t nanoseconds) {
  constexpr uint32_t longest = 1'000'000;
  fiber &self = fiber::of(thread);
  self.wake_time = services::nanoseconds() + std::min(nanoseconds, longest);
  self.owner->wait(self, &warp::asleep);
}

uint64_t read_clock() {
  has_read_clock = true;
  return nanoseconds();
}

bool take_clock_read() { return std::exchange(has_read_clock, false); }

void simulate_time(uint64_t *time) { simulated_time = time; }

uint64_t nanoseconds() {
  if (simulated_time != nullptr) {
    return ++*simulated_time;
  }
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

uint64_t warp_collective(thread_state *thread, collective operation, uint32_t mask, uint64_t value,
                         uint32_t line) {
  fiber &self = fiber::of(thread);
  if ((mask >> self.lane & 1) == 0) {
    fail_with(thread, line, [&] {
      return failure{cu::result::illegal_instruction,
                     fmt::format("lane {} is not in its own warp mask {:#x}", self.lane, mask)};
    });
  }
  self.line = line;
  self.operation = operation;
  self.mask = mask;
  self.value = value;
  self.owner->join_collective(self);
  return self.result;
}

uint32_t active_mask(thread_state *thread, uint32_t line) {
  fiber &self = fiber::of(thread);
  self.line = line;
  self.owner->wait(self, &warp::at_active_mask);
  return self.result;
}

uint64_t barrier_sync(thread_state *thread, uint32_t id, uint32_t threads, uint32_t predicate,
                      uint32_t line, uint32_t is_aligned) {
  return join_barrier(thread, id, threads, {line, threads, predicate, 1, is_aligned});
}

void barrier_arrive(thread_state *thread, uint32_t id, uint32_t threads, uint32_t line,
                    uint32_t is_aligned) {
  join_barrier(thread, id, threads, {line, threads, 0, 0, is_aligned});
}

} // namespace ptxrt::cpu::services
