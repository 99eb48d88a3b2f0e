// Kernel output and results go to stdout, and all else to stderr.
#pragma once

#include <exception>
#include <string_view>

namespace ptxrt::cli {

/// The reader of stdout has gone, which ends the program quietly.
struct pipe_closed : std::exception {};

/// Makes every write to `stdout` and `stderr`, a driver's too, wait for its reader. Call it first.
void open_standard_streams();

/// Writes a result to stdout. A short one goes in one piece at the end, so that a reader which
/// wants only its first line does not cut it short. Throws `pipe_closed` or `error`.
void print(std::string_view text);
/// The runtime's sink for output: it writes at once, and throws as `print` does.
void print_kernel_text(std::string_view text);
/// Writes what is left. Throws as `print` does, if any write has failed, a driver's included.
void check_output();
/// Throws if a write has failed, or if the reader of what was written has gone. It never blocks.
void check_reader();
/// Makes `check_reader` count text that is still held back as printed.
void promise_output();
/// For a run that has more to give than its text. What cannot be written is discarded from now on,
/// and only `check_output` throws, for another cause than the reader.
void outlive_reader();
/// For a run that fails anyway: says so if a write has failed too, for another cause than the
/// reader.
void report_lost_output() noexcept;

/// Passes on another program's messages.
void print_diagnostic(std::string_view text) noexcept;
/// The runtime's sink for diagnostics.
void print_runtime_line(std::string_view text) noexcept;
/// Whether that has shown a failed assert.
bool has_shown_assertion();
/// Writes one message of ptxrt's own.
void report(std::string_view message) noexcept;
/// The same, in red on a terminal.
void report_failure(std::string_view message) noexcept;

} // namespace ptxrt::cli
