// The library's side of `ptxrt exec`: the options and devices that it chose, the order of host and
// device lines, the last output before a timeout or a signal, and reports of failed kernels.
// Without `ptxrt exec` the options are the defaults, and no signal is handled.
#pragma once

#include "loader/runtime.hpp"

namespace ptxrt::cudart {

/// What each `loader::runtime` of the library is made from.
struct launcher_settings {
  ptxrt::options options;
  loader::front_end front_end;
  // A size on the command line overrides the program's call of cudaDeviceSetLimit.
  bool fixes_heap_size = false;
  bool fixes_buffer_size = false;
  bool fixes_stack_size = false;
};

/// Throws `ptxrt::error` if the environment's options are malformed.
const launcher_settings &settings_from_launcher();

/// The program's devices, by PTXRT_DEVICE: all of the kind, or the one of `gpu:N` or `cpu:N`. For
/// `auto` they are the GPUs, or else the CPU devices, with a notice. Call it once. Throws
/// `ptxrt::error` if there is none.
std::vector<loader::device> visible_devices();

/// While one lives, a timeout, a signal or a crash delivers the runtime's output before the process
/// ends. It must be destroyed before the runtime.
class supervised_runtime {
public:
  explicit supervised_runtime(loader::runtime &running);
  ~supervised_runtime();
  supervised_runtime(const supervised_runtime &) = delete;
  supervised_runtime &operator=(const supervised_runtime &) = delete;

  /// `runtime::stop`, which reports a failure and does not throw it.
  void stop(cu::module handle) noexcept;
  /// `runtime::finish`, for a reset or the program's exit. It also reports a failure that no call
  /// has met yet, and what `ptxrt exec` was asked to say about the heap.
  void finish() noexcept;
  /// Waits for all kernels. If that takes long, it says why the program has not exited.
  void wait_at_exit() noexcept;

private:
  loader::runtime &running_;
};

/// Call it before each launch and each wait, so that the host's earlier lines come first. It is
/// cheap.
void order_host_output() noexcept;

/// Call it with each exception that a function of the library turns into an error code. It writes
/// the message to stderr, unless that repeats the last one. After a `kernel_failure` or lost
/// output, `ptxrt exec` does not exit with 0.
void report_problem(const std::exception &problem) noexcept;

} // namespace ptxrt::cudart
