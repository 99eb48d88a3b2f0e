#include "cli/watchdog.hpp"

#include "cli/due_files.hpp"
#include "cli/options.hpp"
#include "cli/standard_streams.hpp"
#include "cli/terminal.hpp"

#include <condition_variable>
#include <csignal>
#include <unistd.h>
#include <utility>

namespace ptxrt::cli {
namespace {

/// How long a kernel may go on once the reader of stdout has gone. One that is about to end, or to
/// fail, still gets its own exit code.
constexpr std::chrono::milliseconds time_after_reader(250);

} // namespace

watchdog::watchdog(runtime &running, std::optional<double> timeout)
    : running_(running),
      thread_([this, timeout](const std::stop_token &stop) { watch(stop, timeout); }) {}

watchdog::~watchdog() {
  thread_.request_stop();
  thread_.join();
  clear_status();
}

void watchdog::now_running(const kernel &current) {
  clear_status();
  started_ = std::chrono::steady_clock::now();
  current_ = &current;
}

void watchdog::watch(const std::stop_token &stop, std::optional<double> timeout) {
  using namespace std::chrono;
  duration<double> counted{};
  duration<double> counted_with_reader{};
  auto last_look = steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, 10ms, [&] { return stop.stop_requested(); })) {
    if (const int signal = pending_signal()) {
      leave(signalled + signal, signal == SIGINT ? "was interrupted" : "was terminated");
    }
    // Sorted text may take long to read, and the kernel is not to blame for that.
    const auto now = steady_clock::now();
    if (const auto earlier = std::exchange(last_look, now); !running_.is_delivering()) {
      counted += now - earlier;
    }
    if (timeout && counted.count() >= *timeout) {
      leave(timed_out, fmt::format("timed out after {} s", *timeout));
    }
    // NVIDIA's printf would write over the status.
    if (const kernel *current = current_;
        current != nullptr && running_.settings().binds_system_calls) {
      show_status(fmt::format("ptxrt: kernel '{}' has run for {} s", current->name(),
                              duration_cast<seconds>(now - started_.load()).count()));
    }
    try {
      check_reader();
      counted_with_reader = counted;
    } catch (const pipe_closed &) {
      if (counted - counted_with_reader >= time_after_reader) {
        leave_without_reader();
      }
    } catch (const error &problem) {
      report_failure(problem.what());
      _exit(bad_input);
    }
  }
}

void watchdog::leave(int code, std::string_view what_happened) {
  running_.abandon();
  report_lost_output();
  const kernel *current = current_;
  report_failure(
      fmt::format("kernel '{}' {}", current == nullptr ? "" : current->name(), what_happened));
  report_stale_files();
  _exit(code);
}

void watchdog::leave_without_reader() {
  running_.abandon();
  if (has_shown_assertion()) {
    leave(kernel_failed, "failed an assert");
  }
  clear_status();
  _exit(cut_short);
}

} // namespace ptxrt::cli
