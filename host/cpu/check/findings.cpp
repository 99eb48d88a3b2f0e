// How `block_checker` words what it finds, and ends the thread.
#include "cpu/abi/translation.hpp"
#include "cpu/check/block_checker.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/faults.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::check {
namespace {

constexpr const char *lockstep_hint =
    "  the lanes of a warp need not run in lockstep; to order two "
    "of them, put __syncwarp() between the accesses\n";

std::string describe_access(const access_record &record) {
  constexpr std::array strong = {"", "block-scope ", "device-scope "};
  return strong[static_cast<size_t>(record.access.scope)] +
         name_of(access{record.line,
                        static_cast<uint16_t>(record.access.size),
                        {ptx::space::generic, record.access.kind}});
}

} // namespace

std::string block_checker::describe(const fiber &thread, uint64_t address) const {
  if (space_of(address) == ptx::space::shared) {
    return describe_shared(owner_.launch, address - shared_start);
  }
  const std::string in_heap = owner_.context.heap.describe(address);
  return in_heap.empty()
             ? describe_address(owner_.launch.memory, thread, address, ptx::space::generic)
             : in_heap;
}

void block_checker::fail_access(fiber &thread, uint64_t address, access what) {
  if (is_wrong_space(address, what) || address % what.size != 0) {
    services::bad_access(&thread, address, std::bit_cast<uint64_t>(what));
  }
  {
    const std::string place = describe(thread, address);
    report(thread, what.line,
           {cu::result::illegal_address,
            fmt::format("{}: {} at {:#x}, {}",
                        place.ends_with("freed") ? "use after free" : "out of bounds",
                        cpu::name_of(what), address, place)});
  }
  thread.owner->abort(thread);
}

void block_checker::fail_race(fiber &thread, uint64_t address, const access_record &next,
                              const access_record &earlier) {
  const char *hint = "";
  if (clocks_.lacks_only_acquire(earlier)) {
    hint = "  this block has read a flag that was set after that access, but has not acquired "
           "it; put a fence of enough scope, such as __threadfence(), after that read\n";
  } else if (earlier.block == next.block && earlier.access.warp == next.access.warp) {
    hint = lockstep_hint;
  }
  owner_.report_now(cu::result::unknown,
                    fmt::format("data race in {} memory: nothing orders this {} after a {}, {}",
                                space_of(address) == ptx::space::shared ? "shared" : "global",
                                describe_access(next), describe_access(earlier),
                                describe(thread, address)),
                    describe_stack(thread, next.line) + owner_.context.describe(earlier) + hint);
  park(thread);
}

void block_checker::fail_lockstep(fiber &thread, const access_record &next,
                                  const access_record &earlier) {
  const auto name = [](const access_record &record) { return record.writes() ? "store" : "load"; };
  owner_.report_now(
      cu::result::unknown,
      fmt::format("reliance on lockstep in {} memory: nothing orders this volatile {} after a "
                  "volatile {} by another lane of the warp, {}",
                  space_of(address_) == ptx::space::shared ? "shared" : "global", name(next),
                  name(earlier), describe(thread, address_)),
      describe_stack(thread, next.line) + owner_.context.describe(earlier) + lockstep_hint);
  park(thread);
}

void block_checker::fail_barrier(fiber &thread, barrier_arrival next, barrier_arrival earlier) {
  report(thread, next.line,
         {cu::result::unknown,
          earlier.threads != next.threads
              ? fmt::format("threads reach barrier {} with counts of {} and {}", thread.barrier,
                            +earlier.threads, +next.threads)
              : fmt::format("threads reach barrier {} through different instructions, and an "
                            "aligned barrier such as __syncthreads must be the same one for all",
                            thread.barrier)},
         describe_stack(owner_.launch.code(), "others wait", {&earlier.line, 1}));
  thread.owner->abort(thread);
}

void block_checker::park(fiber &thread) {
  finish_access();
  thread.owner->park(thread);
}

void block_checker::report(const fiber &thread, uint32_t line, const failure &reason,
                           std::string_view more) {
  finish_access();
  owner_.report(reason.status, reason.detail, describe_stack(thread, line) += more);
}

void block_checker::fail_thread(const fiber &thread, uint32_t line, const failure &reason) {
  finish_access();
  // A trap is the kernel's own doing, and an assert has said where it is.
  if (reason.status != cu::result::launch_failed && reason.status != cu::result::assertion) {
    report(thread, line, reason);
  }
}

void block_checker::deadlock(const failure &reason) {
  wait_groups groups;
  groups.add(block_);
  owner_.report(reason.status, reason.detail, groups.text());
}

} // namespace ptxrt::cpu::check
