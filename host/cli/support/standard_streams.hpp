// The program's stdout and stderr. Kernel output and results go to stdout, and all else to stderr.
// `print_kernel_text` is where a kernel's printf ends up.
#pragma once

#include <exception>
#include <string_view>

namespace ptxrt::cli {

/// The reader of stdout has gone, which ends the program quietly.
struct pipe_closed : std::exception {};

/// Makes every write to `stdout` and `stderr`, a driver's too, wait for its reader. Call it first.
void open_standard_streams();

/// Writes a result to stdout. It is buffered, so that a reader such as `head -1` does not close the
/// pipe in the middle of a short one. Throws `pipe_closed` or `error`.
void print(std::string_view text);
/// The runtime's sink for output: it writes at once, and throws as `print` does.
void print_kernel_text(std::string_view text);
/// Flushes stdout. Throws as `print` does, if any write has failed, a driver's included.
void check_output();
/// Throws if a write has failed, or if text was written and the pipe is now closed. It never
/// blocks.
void poll_stdout();
/// Makes `poll_stdout` count text that is still held back as printed.
void expect_held_output();
/// For a run that also writes files. Text that cannot be written is discarded from now on, and only
/// `check_output` throws, unless the cause is a closed pipe.
void continue_after_write_errors();
/// For a run that has failed: also reports a failed write, unless the cause is a closed pipe.
void report_lost_output() noexcept;

/// Passes on another program's messages.
void print_diagnostic(std::string_view text) noexcept;
/// The runtime's sink for diagnostics.
void print_runtime_line(std::string_view text) noexcept;
/// Whether `print_runtime_line` has shown a failed assert.
bool has_shown_assertion();
/// Writes one message of ptxrt's own.
void report(std::string_view message) noexcept;
/// The same, in red on a terminal.
void report_failure(std::string_view message) noexcept;

} // namespace ptxrt::cli
