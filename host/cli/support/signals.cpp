#include "cli/support/signals.hpp"

#include "cli/support/errors.hpp"
#include "cli/support/output_file.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

std::atomic<int> delays = 0;
std::atomic<int> caught_signal = 0;
std::atomic<int64_t> caught_at_ms = 0;

void on_signal(int signal) {
  using namespace std::chrono_literals;
  const int64_t now_ms = std::chrono::steady_clock::now().time_since_epoch() / 1ms;
  if (int64_t never = 0; caught_at_ms.compare_exchange_strong(never, now_ms)) {
    caught_signal = signal;
  }
  // A second signal exits at once, unless it is within 250 ms: `timeout` sends each signal twice.
  if (delays == 0 || now_ms - caught_at_ms > 250) {
    _exit(signalled + signal);
  }
}

/// By default SIGTERM and SIGHUP would lose buffered output. A signal that is ignored stays so.
void handle_termination(void (*handler)(int)) {
  for (const int signal : {SIGTERM, SIGHUP}) {
    if (std::signal(signal, handler) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
}

} // namespace

void handle_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

int pending_signal() { return caught_signal; }

signal_delay::signal_delay() {
  if (delays++ == 0) {
    handle_termination(on_signal);
  }
}

signal_delay::~signal_delay() {
  if (--delays != 0) {
    return;
  }
  handle_termination(SIG_DFL);
  if (const int signal = caught_signal) {
    report_stale_files();
    _exit(signalled + signal);
  }
}

} // namespace ptxrt::cli
