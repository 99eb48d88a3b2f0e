#include "cpu/check/context_checker.hpp"

#include "blocking_write.hpp"
#include "cpu/abi/modes.hpp"
#include "cpu/check/report.hpp"
#include "cpu/ptx/link.hpp"

#include <algorithm>
#include <cstdio>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

void print(const std::string &text) { write_blocking(stderr, text); }

void print_report(const launch &work, std::string_view what, std::string_view details) {
  print(fmt::format("ptxrt: check of kernel '{}': {}\n{}", name_of(work.code()), what,
                    ptx::with_input_lines(details, work.code().owner->outline().source())));
}

} // namespace

const launch_watch *context_watch::find(uint32_t block) const {
  const auto found = std::ranges::find_if(running_, [&](auto *each) { return each->owns(block); });
  return found == running_.end() ? nullptr : *found;
}

bool context_watch::is_running(uint32_t block) {
  const std::scoped_lock lock(mutex_);
  return find(block) != nullptr;
}

std::string context_watch::describe(const record &earlier) {
  const std::scoped_lock lock(mutex_);
  const launch_watch *owner = find(earlier.block);
  return owner == nullptr
             ? ""
             : describe_record(owner->work, earlier.block - owner->first_block, earlier);
}

launch_watch::launch_watch(launch &work)
    : work(work), context(*work.memory().watch()),
      has_block_scope(work.code().owner->has_block_scope()),
      block_count_(std::min<uint64_t>(work.common_state().grid_dim.volume(), INT32_MAX)) {
  if (modes::get().stats) {
    counts.emplace();
  }
  const std::scoped_lock lock(context.mutex_);
  if (context.running_.empty()) {
    ++context.era_;
    context.next_block_ = 0;
    context.signals.clear();
  }
  era = context.era_;
  first_block = std::exchange(context.next_block_, context.next_block_ + block_count_);
  context.running_.push_back(this);
}

launch_watch::~launch_watch() {
  confirm_suspicion();
  context.to_host.deliver_all();
  if (counts) {
    const block_state &shape = work.common_state();
    const uint64_t warps = shape.grid_dim.volume() * ((shape.block_dim.volume() + 31) / 32);
    print(fmt::format("ptxrt: stats of kernel '{}', {} warps:\n{}", name_of(work.code()), warps,
                      counts->text(warps)));
  }
  const std::scoped_lock lock(context.mutex_);
  std::erase(context.running_, this);
}

void launch_watch::suspect(std::string_view what, std::string_view details) {
  std::call_once(suspected_, [&] { suspicion_ = {std::string(what), std::string(details)}; });
  ++suspicion_age_;
}

void launch_watch::end_round() {
  constexpr uint32_t oldest = 4096;
  if (has_suspicion() && suspicion_age_.fetch_add(1) >= oldest) {
    confirm_suspicion();
  }
}

void launch_watch::confirm_suspicion() {
  if (has_suspicion()) {
    print_finding(cu::result::unknown, suspicion_.first, suspicion_.second);
  }
}

void launch_watch::report(cu::result status, std::string_view what, std::string_view details) {
  confirm_suspicion();
  print_finding(status, what, details);
}

void launch_watch::warn(std::string_view what, std::string_view details) {
  std::call_once(warned_, [&] { print_report(work, what, details); });
}

void launch_watch::report_race(std::string_view what, std::string_view details) {
  print_finding(cu::result::unknown, what, details);
}

void launch_watch::print_finding(cu::result status, std::string_view what,
                                 std::string_view details) {
  std::call_once(reported_, [&] {
    print_report(work, what, details);
    work.fail({status, "see the check's report above"});
  });
}

} // namespace ptxrt::cpu::check
