#include "cli/signals.hpp"

#include "cli/due_files.hpp"
#include "cli/options.hpp"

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
  // A second signal does not wait for the output to be read. `timeout` sends each of its own twice.
  if (delays == 0 || now_ms - caught_at_ms > 250) {
    _exit(signalled + signal);
  }
}

/// What `timeout`, a job scheduler or a lost terminal sends would take the held text with it.
void handle_endings(void (*handler)(int)) {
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
    handle_endings(on_signal);
  }
}

signal_delay::~signal_delay() {
  if (--delays != 0) {
    return;
  }
  handle_endings(SIG_DFL);
  if (const int signal = caught_signal) {
    report_stale_files();
    _exit(signalled + signal);
  }
}

} // namespace ptxrt::cli
