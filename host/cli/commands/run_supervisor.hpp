// The thread that supervises a run.
#pragma once

#include "cli/support/errors.hpp"
#include "cli/support/signals.hpp"
#include "loader/runtime.hpp"

#include <deque>
#include <thread>

namespace ptxrt::cli {

/// While kernels run, shows for how long, and ends the process on a timeout, a signal or an output
/// error. No driver call cancels a kernel, and every clean-up would wait for it, so it calls
/// `_exit`.
class run_supervisor {
public:
  run_supervisor(loader::runtime &running, std::optional<double> timeout);
  ~run_supervisor();

  /// `subject` starts a sentence, such as "kernel 'k'" or "main".
  void now_running(std::string subject);

private:
  void poll_until_stopped(const std::stop_token &stop, std::optional<double> timeout);
  [[noreturn]] void exit_now(int code, std::string_view what_happened);
  [[noreturn]] void exit_on_closed_pipe();

  const signal_delay delay_;
  loader::runtime &running_;
  std::deque<std::string> subjects_; ///< All are kept, as the thread may be reading an old one.
  std::atomic<const std::string *> current_ = nullptr;
  std::atomic<std::chrono::steady_clock::time_point> started_;
  std::jthread thread_;
};

} // namespace ptxrt::cli
