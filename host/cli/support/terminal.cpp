#include "cli/support/terminal.hpp"

#include "strings.hpp"

#include <chrono>
#include <cstdio>
#include <mutex>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

/// Its mutex is never held during a write that a slow reader could block.
struct status_line {
  std::mutex mutex;
  std::string shown;
  int writers = 0;
  bool is_line_taken = false;
  std::chrono::steady_clock::time_point last_output;
};

status_line &status() {
  static status_line line;
  return line;
}

bool supports_ansi_escapes(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
}

/// A job in the background must not write over the shell's prompt.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

} // namespace

bool wants_colour(int descriptor) {
  return supports_ansi_escapes(descriptor) && environment_variable("NO_COLOR").empty();
}

void show_status(std::string_view text) {
  using namespace std::chrono_literals;
  static const bool is_terminal = supports_ansi_escapes(STDERR_FILENO);
  const std::scoped_lock lock(status().mutex);
  if (!is_terminal || status().writers != 0 || status().is_line_taken || text == status().shown ||
      std::chrono::steady_clock::now() - status().last_output < 2s || is_in_background()) {
    return;
  }
  status().shown = text;
  // The cursor is put back and the line does not wrap, so a kernel's unfinished line can go on.
  std::fprintf(stderr, "\0337\33[?7l\33[K%s\33[?7h\0338", status().shown.c_str());
}

status_pause::status_pause(bool keeps_line) {
  const std::scoped_lock lock(status().mutex);
  ++status().writers;
  status().is_line_taken = keeps_line;
  if (!status().shown.empty()) {
    std::fputs("\33[K", stderr);
    status().shown.clear();
  }
}

status_pause::~status_pause() {
  const std::scoped_lock lock(status().mutex);
  --status().writers;
  status().last_output = std::chrono::steady_clock::now();
}

} // namespace ptxrt::cli
