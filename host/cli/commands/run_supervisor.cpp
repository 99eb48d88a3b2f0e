#include "cli/commands/run_supervisor.hpp"

#include "cli/support/errors.hpp"
#include "cli/support/output_file.hpp"
#include "cli/support/standard_streams.hpp"
#include "cli/support/terminal.hpp"

#include <condition_variable>
#include <csignal>
#include <unistd.h>
#include <utility>

namespace ptxrt::cli {
namespace {

/// How long a kernel may go on once the reader of stdout has gone. One that is about to end, or to
/// fail, still gets its own exit code.
constexpr std::chrono::milliseconds closed_pipe_grace(250);

} // namespace

run_supervisor::run_supervisor(loader::runtime &running, std::optional<double> timeout)
    : running_(running),
      thread_([this, timeout](const std::stop_token &stop) { poll_until_stopped(stop, timeout); }) {
}

run_supervisor::~run_supervisor() {
  thread_.request_stop();
  thread_.join();
  clear_status();
}

void run_supervisor::now_running(std::string subject) {
  clear_status();
  started_ = std::chrono::steady_clock::now();
  current_ = &subjects_.emplace_back(std::move(subject));
}

void run_supervisor::poll_until_stopped(const std::stop_token &stop,
                                        std::optional<double> timeout) {
  using namespace std::chrono;
  duration<double> elapsed{};
  duration<double> elapsed_at_last_good_poll{};
  auto last_poll = steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, 10ms, [&] { return stop.stop_requested(); })) {
    if (const int signal = pending_signal()) {
      exit_now(signalled + signal, signal == SIGINT ? "was interrupted" : "was terminated");
    }
    // Time spent writing held output, such as sorted text, does not count towards the timeout.
    const auto now = steady_clock::now();
    if (const auto earlier = std::exchange(last_poll, now); !running_.is_delivering()) {
      elapsed += now - earlier;
    }
    if (timeout && elapsed.count() >= *timeout) {
      exit_now(timed_out, fmt::format("timed out after {} s", *timeout));
    }
    // NVIDIA's printf would write over the status.
    if (const std::string *current = current_;
        current != nullptr && running_.settings().binds_system_calls) {
      show_status(fmt::format("ptxrt: {} has run for {} s", *current,
                              duration_cast<seconds>(now - started_.load()).count()));
    }
    try {
      poll_stdout();
      elapsed_at_last_good_poll = elapsed;
    } catch (const pipe_closed &) {
      if (elapsed - elapsed_at_last_good_poll >= closed_pipe_grace) {
        exit_on_closed_pipe();
      }
    } catch (const error &problem) {
      report_failure(problem.what());
      _exit(bad_input);
    }
  }
}

void run_supervisor::exit_now(int code, std::string_view what_happened) {
  running_.abandon();
  report_lost_output();
  const std::string *current = current_;
  report_failure(fmt::format("{} {}", current == nullptr ? "the kernel" : *current, what_happened));
  running_.context().api().end_run(true);
  report_stale_files();
  _exit(code);
}

void run_supervisor::exit_on_closed_pipe() {
  running_.abandon();
  if (has_shown_assertion()) {
    exit_now(kernel_failed, "failed an assert");
  }
  clear_status();
  _exit(broken_pipe);
}

} // namespace ptxrt::cli
