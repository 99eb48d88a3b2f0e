// What `ptxrt exec` and the libraries inside its program tell each other. Options go down in
// environment variables, and reports come back as lines of a file that a variable names. So both
// also reach the processes that the program starts.
#pragma once

#include <csignal>
#include <ptxrt/host/options.hpp>
#include <vector>

namespace ptxrt::launcher {

struct exec_options {
  // A size that is unset is the program's to choose.
  std::optional<uint64_t> heap_size;
  std::optional<uint64_t> buffer_size;
  std::optional<uint64_t> stack_size;
  bool uses_driver_runtime = false;
  bool checks_heap = false;
  bool needs_red_zones = false;
  bool shows_heap = false;
  line_options lines;
};

/// Sets this process's environment, for a child to inherit.
void export_options(exec_options settings, const std::filesystem::path &report_file);
/// The defaults, if there is no launcher. Throws `ptxrt::error` for a malformed variable.
exec_options import_options();
/// Whether `ptxrt exec` started this process or an ancestor.
bool is_present();

/// Asks a process that has reported `attached` to deliver its output and end. SIGTERM would not do,
/// because the program may handle that itself.
inline int stop_signal() { return SIGRTMAX - 3; }

enum class event : char {
  attached = 'A',      ///< Our CUDA runtime library has taken the options.
  driver_loaded = 'D', ///< The CPU device's library is in the process. The text is its executable.
  kernel_failed = 'F', ///< With a text if the user has not been told.
  /// The index of a place in `only_line`, a space, and why it holds no printf, unless it holds one.
  line_match = 'L',
  check_failed = 'C', ///< With the finding's kind and place.
  output_lost = 'O'
};

struct report {
  event what;
  pid_t process;
  std::string text;
};

/// Does nothing if there is no launcher.
void send(event what, std::string_view text = "") noexcept;
std::vector<report> read_reports(const std::filesystem::path &report_file);

} // namespace ptxrt::launcher
