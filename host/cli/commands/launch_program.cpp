#include "cli/commands/launch_program.hpp"

#include "cli/commands/check_executable.hpp"
#include "cli/support/child_process.hpp"
#include "cli/support/standard_streams.hpp"
#include "cli/support/terminal.hpp"
#include "launcher.hpp"
#include "loader/printf/line_filter.hpp"
#include "loader/printf/lines/pipeline.hpp"
#include "strings.hpp"
#include "toolchain/recipe/clang_flags.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <thread>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

/// How long a process without our library has after SIGTERM.
constexpr std::chrono::seconds termination_grace(2);

/// The dynamic linker splits its lists at some characters, and expands $, with no escapes. A path
/// that has one gets a link in their place.
void prepend_path(const char *variable, std::filesystem::path path, const char *special,
                  const temporary_folder &scratch) {
  if (path.string().find_first_of(special) != std::string::npos) {
    const std::filesystem::path link = scratch / path.filename();
    std::filesystem::create_symlink(path, link);
    path = link;
  }
  const std::string_view before = environment_variable(variable);
  setenv(variable, fmt::format("{}{}{}", path.string(), before.empty() ? "" : ":", before).c_str(),
         1);
}

void select_libraries(const program_call &call, const program_device &device,
                      const temporary_folder &scratch) {
  const bool is_cpu = device.name.starts_with("cpu") || !device.notice.empty();
  const std::string name = device.name != "auto" ? device.name : is_cpu ? "cpu" : "gpu";
  setenv("PTXRT_DEVICE", name.c_str(), 1);
  if (is_cpu) {
    prepend_path("LD_LIBRARY_PATH", cpu_driver_dir(), ":;$", scratch);
  }
  prepend_path("LD_LIBRARY_PATH", cudart_dir(library_dir()), ":;$", scratch);
  if (call.needs_preload) {
    prepend_path("LD_PRELOAD", cudart_dir(library_dir()) / "libcudart.so.13", ": $", scratch);
  }
}

launcher::exec_options options_for_library(const build_options &build, const run_options &options) {
  const ptxrt::options &given = options.loader_options;
  launcher::exec_options settings = {.stack_size = given.stack_size,
                                     .uses_driver_runtime = build.uses_driver_runtime,
                                     .checks_heap = given.checks_heap,
                                     .needs_red_zones = options.modes.checks(),
                                     .shows_heap = options.shows_heap,
                                     .lines = given.lines};
  if (options.has_heap_size) {
    settings.heap_size = given.heap_size;
  }
  if (options.has_buffer_size) {
    settings.buffer_size = given.buffer_size;
  }
  settings.lines.colour = wants_colour(STDOUT_FILENO);
  return settings;
}

bool has_event(const std::vector<launcher::report> &reports, launcher::event what) {
  return std::ranges::count(reports, what, &launcher::report::what) != 0;
}

bool has_attached(const std::vector<launcher::report> &reports, pid_t process) {
  return std::ranges::any_of(reports, [&](const launcher::report &each) {
    return each.what == launcher::event::attached && each.process == process;
  });
}

/// Ends the program and all that it has started. Those with our library first deliver their output,
/// however slow its reader is.
void stop_program(const std::filesystem::path &report_file) {
  const auto deadline = std::chrono::steady_clock::now() + termination_grace;
  std::vector<pid_t> asked;
  const std::vector<launcher::report> reports = launcher::read_reports(report_file);
  // Parents come first, so that a script does not go on to its next command.
  for (std::vector<pid_t> left; !(left = live_descendants()).empty();) {
    for (const pid_t process : left) {
      const bool has_library = has_attached(reports, process);
      if (std::ranges::count(asked, process) == 0) {
        asked.push_back(process);
        kill(process, has_library ? launcher::stop_signal() : SIGTERM);
        kill(process, SIGCONT);
      } else if (!has_library && std::chrono::steady_clock::now() > deadline) {
        kill(process, SIGKILL);
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

int exit_code_for_signal(int signal, std::string_view name) {
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) {
    report_failure(fmt::format("{} was {}", name, signal == SIGINT ? "interrupted" : "terminated"));
  } else if (signal != SIGPIPE) {
    report_failure(fmt::format("{} was ended by signal {}: {}", name, signal, strsignal(signal)));
  }
  return signalled + signal;
}

/// Reports the programs that a script has started and that `exec` would have refused. None of their
/// kernels ran, which they may not have noticed. Returns whether there are any.
bool report_unserved(const std::vector<launcher::report> &reports) {
  std::set<std::string> files;
  for (const launcher::report &each : reports) {
    if (each.what == launcher::event::driver_loaded && !has_attached(reports, each.process)) {
      files.insert(each.text);
    }
  }
  bool has_any = false;
  for (const std::string &file : files) {
    try {
      check_executable(inspect_executable(file), file);
    } catch (const ptxrt::error &problem) {
      report_failure(problem.what());
      has_any = true;
    }
  }
  return has_any;
}

/// Reports the places of `--only-line` where no process has found a printf. Returns whether there
/// are any.
bool report_missed_lines(const std::vector<launcher::report> &reports, std::string_view places) {
  std::vector<std::string> problems = loader::line_filter(places).problems();
  for (const launcher::report &each : reports) {
    const size_t space = each.text.find(' ');
    const size_t index =
        to_number<size_t>(std::string_view(each.text).substr(0, space)).value_or(problems.size());
    if (each.what == launcher::event::line_match && index < problems.size() &&
        !problems[index].empty()) {
      problems[index] = each.text.substr(space + 1);
    }
  }
  std::erase(problems, "");
  std::ranges::for_each(problems, report_failure);
  return !problems.empty();
}

/// For a program that has exited with 0.
int exit_code_for_reports(const std::vector<launcher::report> &reports, std::string_view name) {
  // The CPU device reports a failure before our library does, if the program uses that.
  const launcher::report *last = nullptr;
  for (const launcher::report &each : reports) {
    last = each.what == launcher::event::kernel_failed ? &each : last;
  }
  if (last != nullptr) {
    report_failure(fmt::format("{} exited with 0, but a kernel failed{}{}", name,
                               last->text.empty() ? "" : ": ", last->text));
    return kernel_failed;
  }
  // A test runner may have hidden the report.
  if (const auto first =
          std::ranges::find(reports, launcher::event::check_failed, &launcher::report::what);
      first != reports.end()) {
    report_failure(
        fmt::format("{} exited with 0, but the check found an error: {}", name, first->text));
    return kernel_failed;
  }
  return has_event(reports, launcher::event::output_lost) ? bad_input : success;
}

} // namespace

int launch_program(const program_call &call, const program_device &device,
                   const build_options &build, const run_options &options,
                   const temporary_folder &scratch) {
  const std::filesystem::path report_file = scratch.write("reports", "");
  const launcher::exec_options settings = options_for_library(build, options);
  launcher::export_options(settings, report_file);
  select_libraries(call, device, scratch);
  if (!device.notice.empty()) {
    report(device.notice);
  }

  const std::string &name = call.words[0];
  const auto start = std::chrono::steady_clock::now();
  child_process program(call.file, call.words);
  const std::optional<process_end> end = program.wait(options.timeout);
  if (!end) {
    stop_program(report_file);
  }
  const std::vector<launcher::report> reports = launcher::read_reports(report_file);
  const bool has_missed = report_missed_lines(reports, settings.lines.only_line);
  if (!end) {
    report_failure(fmt::format("{} timed out after {} s", name, *options.timeout));
    return timed_out;
  }
  if (options.shows_time) {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    report(fmt::format("{} took {:.1f} ms", name, time.count() * 1e3));
  }
  if (end->signal != 0) {
    return exit_code_for_signal(end->signal, name);
  }
  if (!has_event(reports, launcher::event::attached) &&
      (loader::has_line_options(settings.lines) || settings.checks_heap || settings.shows_heap)) {
    report(fmt::format("{} used no device through the CUDA runtime API, so the options for lines "
                       "and the heap had no effect",
                       name));
  }
  const bool has_unserved = report_unserved(reports);
  const int code = end->code != 0 ? end->code : exit_code_for_reports(reports, name);
  return code == success && (has_unserved || has_missed) ? bad_input : code;
}

} // namespace ptxrt::cli
