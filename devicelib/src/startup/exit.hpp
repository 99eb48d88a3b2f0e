// `exit`, `_Exit` and `abort`. As in C, they end all threads, and not only the caller.
#pragma once

#include <ptxrt/detail/abi/startup.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

// These are static because clang would keep any other variable in every module, used or not. The
// labels are the names in PTX.
static PTXRT_DEVICE uint64_t exit_report_address asm("__ptxrt_exit_report");
/// The `launch_wide_id` of the first thread to call `exit`, or zero.
static PTXRT_DEVICE uint64_t exiting_thread asm("__ptxrt_exiting_thread");

// NOLINTBEGIN(bugprone-reserved-identifier)
// A direct call, where a pointer would give every kernel that can exit a dynamic stack. `weak` and
// the asm keep the optimiser from concluding anything from the empty body.
PTXRT_OUTLINE_API __attribute__((weak)) void __ptxrt_exit_hook() { asm volatile("" ::: "memory"); }
// NOLINTEND(bugprone-reserved-identifier)

namespace ptxrt::devicelib {

/// Null if the host has not started the module.
PTXRT_DEVICE_INLINE abi::exit_report *host_report() {
  return reinterpret_cast<abi::exit_report *>(load_relaxed(&exit_report_address));
}

/// Differs for each thread of a launch, and is not zero.
PTXRT_DEVICE_INLINE uint64_t launch_wide_id() {
  uint64_t id = 0;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    id = (id * grid_dim(axis) + block_idx(axis)) * block_dim(axis) + thread_idx(axis);
  }
  return id + 1;
}

/// Returns in the first thread to call it, also when a handler calls `exit` again. The others wait
/// for its trap: if they ended, their blocks would go on past barriers without them.
PTXRT_DEVICE_INLINE void claim_exit() {
  const uint64_t self = launch_wide_id();
  atomic_cas<relaxed, device, global>(&exiting_thread, 0, self);
  for (back_off pause; load_relaxed(&exiting_thread) != self;) {
    pause.wait();
  }
}

[[noreturn]] PTXRT_DEVICE_INLINE void report_exit(int status) {
  if (abi::exit_report *const report = host_report()) {
    atomic_store<relaxed, system, global>(&report->status, status);
    atomic_store<release, system, global>(&report->has_exited, 1);
    if (atomic_load<relaxed, system, global>(&report->is_running_main) != 0) {
      exit_thread();
    }
  }
  trap();
}

} // namespace ptxrt::devicelib

PTXRT_OUTLINE_API __attribute__((weak, noreturn)) void exit(int status) {
  ptxrt::devicelib::claim_exit();
  __ptxrt_exit_hook();
  ptxrt::devicelib::report_exit(status);
}

/// Without the report, the host could not tell it from a fault.
PTXRT_OUTLINE_API __attribute__((weak, noreturn)) void abort() {
  using namespace ptxrt::devicelib;
  if (ptxrt::abi::exit_report *const report = host_report()) {
    ptxrt::atomic_store<relaxed, system, global>(&report->has_aborted, 1);
  }
  ptxrt::trap();
}

// NOLINTBEGIN(bugprone-reserved-identifier)
PTXRT_OUTLINE_API __attribute__((weak, noreturn)) void _Exit(int status) {
  ptxrt::devicelib::claim_exit();
  ptxrt::devicelib::report_exit(status);
}

PTXRT_INLINE_API __attribute__((weak, noreturn)) void _exit(int status) { _Exit(status); }
// NOLINTEND(bugprone-reserved-identifier)
