#include "cpu/check/statistics.hpp"

#include "cpu/abi/translation.hpp"
#include "cpu/exec/fibers/fiber.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::check {

void statistics::start_thread(fiber &thread) {
  thread.instructions = 0;
  ++threads_;
  thread_loads_.erase(&thread);
}

void statistics::exit_thread(const fiber &thread) { instructions_ += thread.instructions; }

/// A GPU sends as one packet what a warp's lanes store with one instruction within 128 bytes. Here
/// the lanes run one after another, so the lane that stores there most often gives the count.
void statistics::count_host_store(const fiber &thread, uint64_t address, uint32_t line) {
  constexpr size_t most_remembered = 1 << 16;
  if (latest_stores_.size() == most_remembered) {
    latest_stores_.clear();
  }
  warp_store &latest = latest_stores_[{line, address / 128}];
  if (latest.block != thread.block || latest.warp != thread.warp) {
    latest = {thread.block, thread.warp};
  }
  if (++latest.by_lane[thread.lane] > latest.most) {
    ++latest.most;
    ++host_stores_;
  }
}

std::byte *statistics::begin_access(fiber &thread, uint64_t address, access what, std::byte *host) {
  const bool is_global = space_of(address) == ptx::space::global;
  const bool is_load = what.mode.kind == access_kind::load;
  if (what.mode.is_update()) {
    ++(is_global ? global_atomics_[address] : shared_atomics_);
  }
  if (is_global && is_load && what.mode.is_strong()) {
    ++strong_loads_;
    if (counts_by_thread_) {
      most_thread_loads_ = std::max(most_thread_loads_, ++thread_loads_[&thread]);
    }
  }
  ordered_accesses_ += what.mode.order > memory_order::relaxed ? 1 : 0;
  if (is_global && !is_load && memory_.is_on_host(address)) {
    host_bytes_ += what.size;
    count_host_store(thread, address, what.line);
  }
  return host;
}

std::string statistics::text(uint64_t warps) const {
  uint64_t atomics = 0;
  uint64_t hottest = 0;
  for (const auto &[address, count] : global_atomics_) {
    atomics += count;
    hottest = std::max(hottest, count);
  }
  std::string lines;
  const auto row = [&](std::string_view name, uint64_t count, const std::string &remark = "") {
    lines += fmt::format("  {:<30}{:>12}  {:.2f} a warp{}\n", name, count,
                         static_cast<double>(count) / warps, remark);
  };
  row("global atomics", atomics);
  row("  on the hottest address", hottest,
      fmt::format(", {:.2f}% of all", 100.0 * hottest / std::max<uint64_t>(atomics, 1)));
  row("shared atomics", shared_atomics_);
  row("strong global loads", strong_loads_);
  if (counts_by_thread_) {
    lines += fmt::format("  {:<30}{:>12}\n", "  most by one thread", most_thread_loads_);
  }
  row("acquires and releases", ordered_accesses_);
  row("fences", fences_[0] + fences_[1] + fences_[2]);
  row("  of system scope", fences_[2]);
  row("bytes written to host memory", host_bytes_);
  row("stores to host memory", host_stores_);
  row("instructions", instructions_,
      fmt::format(", {:.2f} a lane",
                  static_cast<double>(instructions_) / std::max<uint64_t>(threads_, 1)));
  return lines;
}

} // namespace ptxrt::cpu::check
