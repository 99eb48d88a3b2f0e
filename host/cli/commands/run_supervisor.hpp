// The thread that supervises a run.
#pragma once

#include "cli/support/errors.hpp"
#include "cli/support/signals.hpp"
#include "loader/runtime.hpp"

#include <thread>

namespace ptxrt::cli {

/// While kernels run, shows for how long, and ends the process on a timeout, a signal or an output
/// error. No driver call cancels a kernel, and every clean-up would wait for it, so it calls
/// `_exit`.
class run_supervisor {
public:
  run_supervisor(loader::runtime &running, std::optional<double> timeout);
  ~run_supervisor();

  /// The kernel must outlive the supervisor.
  void now_running(const loader::kernel &current);

private:
  void poll_until_stopped(const std::stop_token &stop, std::optional<double> timeout);
  [[noreturn]] void exit_now(int code, std::string_view what_happened);
  [[noreturn]] void exit_on_closed_pipe();

  const signal_delay delay_;
  loader::runtime &running_;
  std::atomic<const loader::kernel *> current_ = nullptr;
  std::atomic<std::chrono::steady_clock::time_point> started_;
  std::jthread thread_;
};

} // namespace ptxrt::cli
