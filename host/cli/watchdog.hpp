#pragma once

#include "cli/loader.hpp"
#include "cli/signals.hpp"
#include "loader/runtime.hpp"

#include <thread>

namespace ptxrt::cli {

/// While kernels run, shows for how long, and ends the process on a timeout, a signal or an output
/// error. No driver call cancels a kernel, and every clean-up would wait for it, so it leaves by
/// `_exit`.
class watchdog {
public:
  watchdog(runtime &running, std::optional<double> timeout);
  ~watchdog();

  /// The kernel must outlive the watchdog.
  void now_running(const kernel &current);

private:
  void watch(const std::stop_token &stop, std::optional<double> timeout);
  [[noreturn]] void leave(int code, std::string_view what_happened);
  [[noreturn]] void leave_without_reader();

  const signal_delay delay_;
  runtime &running_;
  std::atomic<const kernel *> current_ = nullptr;
  std::atomic<std::chrono::steady_clock::time_point> started_;
  std::jthread thread_;
};

} // namespace ptxrt::cli
