// Signal handling, which lets a run write its output before Ctrl-C or SIGTERM ends it.
#pragma once

namespace ptxrt::cli {

/// Makes Ctrl-C exit with 130, and a closed pipe or too large a file an error that a write returns.
void handle_signals();

/// The Ctrl-C, SIGTERM or SIGHUP that is being put off, or zero.
int pending_signal();

/// While one lives, the first such signal is put off. When the last dies, it ends the process.
class signal_delay {
public:
  signal_delay();
  ~signal_delay();
  signal_delay(const signal_delay &) = delete;
  signal_delay &operator=(const signal_delay &) = delete;
};

} // namespace ptxrt::cli
