#include "cpu/check/checker.hpp"

#include "blocking_write.hpp"
#include "cpu/check/block_checker.hpp"
#include "cpu/check/nan_check.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/faults.hpp"
#include "ptx/helper_kernels.hpp"
#include "ptx/link.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

constexpr const char *see_report = "see the check's report above";

void print(const std::string &text) { write_blocking(stderr, text); }

void print_report(const launch &work, std::string_view what, std::string_view details) {
  print(fmt::format("ptxrt: check of {}: {}\n{}", work.code().subject(), what,
                    ptx::with_input_lines(details, work.code().owner->outline().source())));
}

class worker_checker final : public worker_observer {
public:
  explicit worker_checker(launch_checker &owner) : owner_(owner), deadlocks_(owner) {}

  std::vector<std::shared_ptr<block_observer>> observe_block(const block &observed) override {
    std::vector<std::shared_ptr<block_observer>> observers;
    if (owner_.stats) {
      observers.push_back(owner_.stats);
    }
    if (owner_.launch.mode().finds_nan) {
      observers.push_back(std::make_shared<nan_check>(owner_));
    }
    if (owner_.launch.mode().check) {
      observers.push_back(std::make_shared<block_checker>(owner_, observed, activity_));
    }
    return observers;
  }

  bool end_round(std::span<const std::unique_ptr<block>> resident, bool may_start_block) override {
    if (!owner_.launch.mode().check) {
      return false;
    }
    owner_.context.host_stores.flush_expired();
    owner_.end_round();
    activity_.has_changed |= may_start_block; // It may set the flag that the others wait for.
    return deadlocks_.end_round(std::exchange(activity_, {}), resident);
  }

  void resume_thread(fiber &thread) override { deadlocks_.resume_thread(thread); }
  void yield_thread(fiber &thread) override { deadlock_detector::sample(thread); }

private:
  launch_checker &owner_;
  deadlock_detector deadlocks_;
  round_activity activity_;
};

} // namespace

std::unique_ptr<launch_observer> context_checker::observe_launch(launch &work) {
  return std::make_unique<launch_checker>(*this, work);
}

std::shared_ptr<std::byte> context_checker::observe_allocation(const allocation &item) {
  if (!mode_.check) {
    return nullptr;
  }
  const auto shadow =
      std::make_shared<allocation_shadow>(item.start, item.size, item.is_host_accessible());
  std::ranges::fill(regions_of(shadows(), item.start, item.size), shadow.get());
  if (item.kind == allocation_kind::heap) {
    shadow->heap_start = item.start;
  } else if (item.kind == allocation_kind::internal || item.kind == allocation_kind::constant) {
    // A module's variables start as zeros.
    std::memset(shadow->initialised.data(), 0xFF, item.size);
  }
  // The host's own stores cannot be seen, so its memory always counts as initialised.
  return {shadow, item.is_host_accessible() ? nullptr : shadow->initialised.data()};
}

const launch_checker *context_checker::find(uint32_t block) const {
  const auto found = std::ranges::find_if(running_, [&](auto *each) { return each->owns(block); });
  return found == running_.end() ? nullptr : *found;
}

bool context_checker::is_running(uint32_t block) {
  const std::scoped_lock lock(mutex_);
  return find(block) != nullptr;
}

std::shared_ptr<const kernel> context_checker::kernel_of(uint32_t block) {
  const std::scoped_lock lock(mutex_);
  const launch_checker *owner = find(block);
  return owner == nullptr ? nullptr : owner->launch.shared_code();
}

std::string context_checker::describe(const access_record &earlier) {
  const std::scoped_lock lock(mutex_);
  const launch_checker *owner = find(earlier.block);
  if (owner == nullptr) {
    return "";
  }
  const kernel &code = owner->launch.code();
  const block_state &shape = owner->launch.common_state();
  const dim3 block = unflatten(earlier.block - owner->first_block, shape.grid_dim);
  const dim3 thread =
      unflatten(earlier.access.warp * 32 + std::countr_zero(earlier.lanes), shape.block_dim);
  return describe_stack(
      code,
      fmt::format("the earlier access: {}, {}", code.subject(), describe_thread(block, thread)),
      {&earlier.line, 1});
}

launch_checker::launch_checker(context_checker &context, cpu::launch &launch)
    : launch(launch), context(context),
      has_block_scope(launch.code().owner->compiled().has_block_scope),
      block_count_(std::min<uint64_t>(launch.common_state().grid_dim.volume(), INT32_MAX)) {
  if (launch.mode().stats) {
    stats = std::make_shared<statistics>(launch.memory, launch.mode().is_fully_resident);
  }
  const std::scoped_lock lock(context.mutex_);
  if (context.running_.empty()) {
    ++context.epoch_;
    context.next_block_ = 0;
    context.sync_objects.clear();
  }
  epoch = context.epoch_;
  first_block = std::exchange(context.next_block_, context.next_block_ + block_count_);
  context.running_.push_back(this);
}

launch_checker::~launch_checker() {
  conclude();
  context.host_stores.flush_all();
  if (stats && launch.code().source->name != ptx::startup_kernel) {
    const block_state &shape = launch.common_state();
    const uint64_t warps = shape.grid_dim.volume() * ((shape.block_dim.volume() + 31) / 32);
    print(fmt::format("ptxrt: stats of {}, {} warps:\n{}", launch.code().subject(), warps,
                      stats->text(warps)));
  }
  const std::scoped_lock lock(context.mutex_);
  std::erase(context.running_, this);
}

std::unique_ptr<worker_observer> launch_checker::observe_worker() {
  return std::make_unique<worker_checker>(*this);
}

finding &launch_checker::add_finding(const sighting &seen,
                                     const std::function<report_text()> &describe) {
  finding &found = finding_log::get().add(launch.mode(), seen, describe);
  if (seen.explained_by) {
    ++rounds_since_hold_;
  }
  const std::scoped_lock lock(mutex_);
  findings_.insert(&found);
  return found;
}

void launch_checker::end_round() {
  const auto exceeds = [](std::atomic<uint32_t> &rounds, uint32_t limit) {
    return rounds != 0 && rounds.fetch_add(1) > limit;
  };
  if (exceeds(rounds_since_hold_, 4096)) {
    rounds_since_hold_ = 0;
    finding_log::get().release_held();
  }
  if (exceeds(rounds_since_doom_, 512)) {
    conclude();
  }
}

void launch_checker::conclude() {
  finding_log::get().release_held();
  const std::scoped_lock lock(mutex_);
  bool fails = rounds_since_doom_ != 0;
  for (const finding *each : findings_) {
    if (each->result == finding::outcome::error) {
      fails |= !launch.mode().keeps_going;
      if (each->kind == finding_kind::bounds) {
        launch.fail({cu::result::illegal_address, see_report});
      }
    }
  }
  if (fails) {
    launch.fail({cu::result::unknown, see_report});
  }
}

void launch_checker::report_fatal(finding_kind kind, std::vector<uint32_t> call_stack,
                                  cu::result status, std::string_view what,
                                  std::string_view details) {
  std::call_once(has_ended_, [&] {
    // Threads may be waiting for the one that failed, which is no news.
    if (kind == finding_kind::deadlock && rounds_since_doom_ != 0) {
      conclude();
      return;
    }
    finding_log::get().release_held();
    ++add_finding({.kind = kind, .here = {&launch.code(), std::move(call_stack)}, .is_fatal = true},
                  [&] { return report_text{std::string(what), std::string(details)}; })
          .count;
    launch.fail({status, see_report});
  });
}

void launch_checker::warn(std::string_view what, std::string_view details) {
  std::call_once(warned_, [&] { print_report(launch, what, details); });
}

} // namespace ptxrt::cpu::check
