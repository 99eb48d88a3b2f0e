#include "cli/support/standard_streams.hpp"

#include "blocking_write.hpp"
#include "cli/support/errors.hpp"
#include "cli/support/terminal.hpp"
#include "format/assertion.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <span>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

constexpr std::string_view program_name = "ptxrt: ";

std::atomic<int> write_error = 0;
std::atomic<bool> needs_reader = false;
std::atomic<bool> continues_after_errors = false;
std::atomic<bool> is_assertion_shown = false;

bool is_broken_pipe() {
  pollfd output = {STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
}

error cannot_write(int code) { return error("cannot write the output: {}", std::strerror(code)); }

void throw_for(int code) {
  if (code == EPIPE) {
    throw pipe_closed();
  }
  if (code != 0) {
    throw cannot_write(code);
  }
}

void write_to_stderr(std::string_view lead, std::string_view line, bool is_failure) {
  const status_pause pause;
  const bool is_red = is_failure && wants_colour(STDERR_FILENO);
  line.remove_suffix(line.ends_with('\n') ? 1 : 0);
  std::fprintf(stderr, "%s%.*s%.*s%s\n", is_red ? "\33[31m" : "", static_cast<int>(lead.size()),
               lead.data(), static_cast<int>(line.size()), line.data(), is_red ? "\33[0m" : "");
}

void write_to_stdout(std::string_view text) {
  if (write_error == 0) {
    write_error = write_blocking(STDOUT_FILENO, text);
  }
  needs_reader = true;
}

void check_writes() { throw_for(continues_after_errors ? 0 : write_error.load()); }

/// A stream that gives its text to `Write`, and never fails.
template <auto Write> std::FILE *stream_through(int buffering, std::span<char> buffer = {}) {
  const auto write = [](void *, const char *text, size_t size) {
    Write(std::string_view(text, size));
    return static_cast<ssize_t>(size);
  };
  std::FILE *const stream = fopencookie(nullptr, "w", {.write = write});
  if (stream == nullptr) {
    throw std::bad_alloc();
  }
  std::setvbuf(stream, buffer.data(), buffering, buffer.size());
  return stream;
}

} // namespace

void open_standard_streams() {
  // The next file to be opened would take a closed stream's place, and get its text. Writes to
  // this read-only placeholder still fail.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY);
    }
  }
  static std::array<char, 64 << 10> buffer;
  stdout = stream_through<write_to_stdout>(isatty(STDOUT_FILENO) != 0 ? _IOLBF : _IOFBF, buffer);
  stderr =
      stream_through<[](std::string_view text) { write_blocking(STDERR_FILENO, text); }>(_IONBF);
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  check_writes();
}

void print_kernel_text(std::string_view text) {
  const status_pause pause(text.ends_with('\r'));
  std::fflush(stdout);
  write_to_stdout(text);
  check_writes();
}

void check_output() {
  std::fflush(stdout);
  const int code = write_error;
  throw_for(continues_after_errors && code == EPIPE ? 0 : code);
}

void expect_held_output() { needs_reader = true; }

void continue_after_write_errors() { continues_after_errors = true; }

void report_lost_output() noexcept {
  if (const int code = write_error; code != 0 && code != EPIPE) {
    report_failure(cannot_write(code).what());
  }
}

void poll_stdout() {
  check_writes();
  if (needs_reader && !continues_after_errors && is_broken_pipe()) {
    throw pipe_closed();
  }
}

void print_diagnostic(std::string_view text) noexcept {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_runtime_line(std::string_view text) noexcept {
  if (format::is_assertion_line(text)) {
    write_to_stderr("", text, true);
    is_assertion_shown = true;
    return;
  }
  // A notice of the runtime's, or a kernel's text for stderr, which must stay as it is.
  const status_pause pause;
  print_diagnostic(text);
}

bool has_shown_assertion() { return is_assertion_shown; }

void report(std::string_view message) noexcept { write_to_stderr(program_name, message, false); }

void report_failure(std::string_view message) noexcept {
  write_to_stderr(program_name, message, true);
}

} // namespace ptxrt::cli
