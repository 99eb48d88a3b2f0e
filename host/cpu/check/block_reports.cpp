// How `block_checker` words what it finds, and whether the thread then goes on.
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

std::byte *block_checker::invalid_access(fiber &thread, uint64_t address, access what) {
  if (is_wrong_space(address, what) || address % what.size != 0) {
    services::bad_access(&thread, address, std::bit_cast<uint64_t>(what));
  }
  finish_access();
  const finding &found = reports_.add_alone(thread, {finding_kind::bounds, what.line}, [&] {
    const std::string place = describe(thread, address);
    return report_text{fmt::format("{}: {} at {:#x}, {}",
                                   place.ends_with("freed") ? "use after free" : "out of bounds",
                                   cpu::name_of(what), address, place)};
  });
  // A plain run would end here, and the kernel may rely on that to end at all.
  if (found.result != finding::outcome::silenced && find_memory(thread, address, what) == nullptr) {
    owner_.doom();
  }
  go_on_blindly(thread, found);
  // A load gets zeros, and a store is dropped. No other check looks at local memory.
  target_ = nullptr;
  address_ = local_window;
  substitute_ = {};
  clean_shadow_.fill(std::byte{0xFF});
  thread.access_shadow = clean_shadow_.data();
  return substitute_.data();
}

void block_checker::meet_hazard(fiber &thread, instrumentation::hazard what, uint32_t line) {
  if (what == instrumentation::hazard::cached_load) {
    check_cached_load(thread, line);
  } else if (what == instrumentation::hazard::division_by_zero) {
    reports_.add_alone(thread, {finding_kind::division, line},
                       [] { return report_text{"integer division by zero"}; });
  } else {
    reports_.add_alone(
        thread, {.kind = finding_kind::bounds, .line = line, .explained_by = finding_kind::bounds},
        [] {
          return report_text{"out of bounds: an access leaves the array that it starts from"};
        });
  }
}

void block_checker::report_race(const fiber &thread, uint64_t address, size_t word,
                                const access_record &next, const access_record &earlier) {
  const bool is_own = owner_.owns(earlier.block);
  const auto is_unused = [&](const access_record &load) {
    const lower::used_word_map &used = owner_.launch.lowered.used_words;
    const auto found = load.writes() ? used.end() : used.find(load.line);
    return found != used.end() && (found->second >> word % ((load.access.size + 3) / 4) & 1) == 0;
  };
  const char *const excuse = store_same_value(next, earlier) ? "; both store the same value"
                             : is_unused(next) || (is_own && is_unused(earlier))
                                 ? "; the loaded value is never used"
                                 : "";
  const std::shared_ptr<const kernel> other =
      is_own ? nullptr : owner_.context.kernel_of(earlier.block);
  reporter::event event = {finding_kind::race, next.line,
                           is_own || other != nullptr ? earlier.line : 0, other.get(),
                           *excuse != 0};
  // Another word of this access, or another thread, may yet show that the race does harm.
  if (event.is_harmless) {
    event.explained_by = finding_kind::race;
  }
  reports_.add(thread, event, [&] {
    const char *hint = "";
    if (clocks_.lacks_only_acquire(earlier)) {
      hint = "  this block has read a flag that was set after that access, but has not acquired "
             "it; put a fence of enough scope, such as __threadfence(), after that read\n";
    } else if (earlier.block == next.block && earlier.access.warp == next.access.warp &&
               !event.is_harmless) {
      hint = lockstep_hint;
    }
    return report_text{
        fmt::format("data race in {} memory: nothing orders this {} after a {}, {}{}",
                    space_of(address) == ptx::space::shared ? "shared" : "global",
                    describe_access(next), describe_access(earlier), describe(thread, address),
                    excuse),
        owner_.context.describe(earlier) + hint};
  });
}

void block_checker::report_lockstep(const fiber &thread, const access_record &next,
                                    const access_record &earlier) {
  const auto name = [](const access_record &record) { return record.writes() ? "store" : "load"; };
  reports_.add_alone(thread, {finding_kind::lockstep, next.line, earlier.line}, [&] {
    return report_text{
        fmt::format("reliance on lockstep in {} memory: nothing orders this volatile {} after a "
                    "volatile {} by another lane of the warp, {}",
                    space_of(address_) == ptx::space::shared ? "shared" : "global", name(next),
                    name(earlier), describe(thread, address_)),
        owner_.context.describe(earlier) + lockstep_hint};
  });
}

void block_checker::report_stale_load(const fiber &thread, uint32_t line,
                                      const access_record &write) {
  reports_.add(thread, {finding_kind::stale_load, line, write.line}, [&] {
    return report_text{
        fmt::format("ld.global.nc may miss what this launch wrote, {}", describe(thread, address_)),
        owner_.context.describe(write) +
            "  that load is not coherent; do not use __ldg, or a const __restrict__ pointer, for "
            "data that the launch writes\n"};
  });
}

void block_checker::report_barrier(const fiber &thread, barrier_arrival next,
                                   barrier_arrival earlier) {
  reports_.add_alone(thread, {finding_kind::barrier, next.line, earlier.line}, [&] {
    return report_text{
        earlier.threads != next.threads
            ? fmt::format("threads reach barrier {} with counts of {} and {}", thread.barrier,
                          +earlier.threads, +next.threads)
            : fmt::format("threads reach barrier {} through different instructions, and an "
                          "aligned barrier such as __syncthreads must be the same one for all",
                          thread.barrier),
        describe_stack(owner_.launch.code(), "others wait", {&earlier.line, 1})};
  });
}

void block_checker::go_on_blindly(fiber &thread, const finding &cause) {
  constexpr uint32_t max_steps = 1 << 14;
  if (cause.result != finding::outcome::silenced && ++data_of(thread).blind_steps > max_steps) {
    park(thread);
  }
}

void block_checker::park(fiber &thread) {
  finish_access();
  owner_.doom();
  thread.owner->park(thread);
}

void block_checker::report_fatal(const fiber &thread, uint32_t line, const failure &reason) {
  finish_access();
  owner_.report_fatal(finding_kind::fault, thread.call_stack(line), reason.status, reason.detail,
                      describe_stack(thread, line));
}

void block_checker::fail_thread(const fiber &thread, uint32_t line, const failure &reason) {
  finish_access();
  // A trap is the kernel's own doing, and an assert has said where it is.
  if (reason.status != cu::result::launch_failed && reason.status != cu::result::assertion) {
    report_fatal(thread, line, reason);
  }
}

void block_checker::deadlock(const failure &reason) {
  thread_groups groups;
  block_.add_threads_to(groups);
  owner_.report_fatal(finding_kind::deadlock, {}, reason.status, reason.detail, groups.text());
}

} // namespace ptxrt::cpu::check
