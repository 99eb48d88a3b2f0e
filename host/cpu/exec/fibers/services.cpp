#include "cpu/abi/services.hpp"

#include "cpu/abi/translation.hpp"
#include "cpu/exec/device_clock.hpp"
#include "cpu/exec/faults.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::services {
namespace {

[[noreturn]] void fail_with(thread_state *thread, uint32_t line, failure &&reason) {
  fiber::of(thread).owner->fail(fiber::of(thread), line, std::move(reason));
}

[[noreturn, gnu::noinline]] void fail_barrier(thread_state *thread, uint32_t id, uint32_t threads,
                                              uint32_t line) {
  fail_with(thread, line,
            {cu::result::illegal_instruction,
             fmt::format("barrier {} for {} threads; there are 16 barriers, and they count from 1 "
                         "to 32 whole warps",
                         id, threads)});
}

uint64_t join_barrier(thread_state *thread, uint32_t id, uint32_t threads,
                      barrier_arrival arrival) {
  if (id >= limits::barriers || threads % 32 != 0 || threads > limits::block_threads ||
      (threads == 0 && !arrival.waits)) [[unlikely]] {
    fail_barrier(thread, id, threads, arrival.line);
  }
  fiber &self = fiber::of(thread);
  self.line = arrival.line;
  self.barrier = id;
  return self.owner->join_barrier(self, arrival);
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
  fail_with(thread, wanted.line,
            access_failure(fiber::of(thread).owner->launch().memory, *thread, address, wanted));
}

device_function resolve_call(thread_state *thread, uint64_t address, uint64_t signature,
                             uint32_t line) {
  const lower::compiled_function *target =
      fiber::of(thread).owner->launch().code().owner->function_at(address);
  if (target == nullptr || target->signature != signature) {
    fail_with(
        thread, line,
        {cu::result::invalid_pc, fmt::format("call to {:#x}, which is {}", address,
                                             target == nullptr ? "no function of this module"
                                                               : "a function of another type")});
  }
  return target->entry;
}

void fail(thread_state *thread, fault what, uint32_t line) {
  fail_with(thread, line, fault_failure(*thread, what));
}

void exit_thread(thread_state *thread) { fiber::of(thread).owner->exit(fiber::of(thread)); }

void yield(thread_state *thread, uint32_t line) {
  fiber::of(thread).pause_line = line;
  fiber::of(thread).owner->yield(fiber::of(thread));
}

void record_poll(thread_state *thread, const std::byte *word, uint32_t size) {
  fiber::of(thread).owner->spins_of(thread->warp).record_poll(thread->lane, word, size);
}

void converge(thread_state *thread, uint32_t point, uint32_t line) {
  fiber::of(thread).pause_line = line;
  fiber::of(thread).owner->converge(fiber::of(thread), point);
}

void sleep(thread_state *thread, uint32_t nanoseconds, uint32_t line) {
  constexpr uint32_t max_sleep = 1'000'000;
  fiber &self = fiber::of(thread);
  self.pause_line = line;
  self.wake_time = device_clock::now() + std::min(nanoseconds, max_sleep);
  self.owner->wait(self, &warp::asleep);
}

uint64_t read_clock() {
  device_clock::was_read = true;
  return device_clock::now();
}

uint64_t warp_collective(thread_state *thread, collective operation, uint32_t mask, uint64_t value,
                         uint32_t line) {
  fiber &self = fiber::of(thread);
  if ((mask >> self.lane & 1) == 0) {
    fail_with(thread, line,
              {cu::result::illegal_instruction,
               fmt::format("lane {} is not in its own warp mask {:#x}", self.lane, mask)});
  }
  self.line = line;
  self.operation = operation;
  self.mask = mask;
  self.value = value;
  self.owner->join_collective(self);
  return self.result;
}

uint32_t active_mask(thread_state *thread, uint32_t line, uint32_t offset) {
  fiber &self = fiber::of(thread);
  self.value = offset;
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

void cluster_arrive(thread_state *thread, memory_order order, uint32_t line) {
  fiber &self = fiber::of(thread);
  self.line = line;
  self.owner->maybe_preempt(self);
  if (!self.owner->arrive_at_cluster(self, order)) {
    fail_with(thread, line,
              {cu::result::illegal_instruction,
               "the thread arrives twice in one phase of the cluster's barrier"});
  }
}

void cluster_wait(thread_state *thread, uint32_t line) {
  fiber &self = fiber::of(thread);
  self.line = line;
  self.owner->wait_for_cluster(self);
}

} // namespace ptxrt::cpu::services
