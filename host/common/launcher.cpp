#include "launcher.hpp"

#include "blocking_write.hpp"
#include "strings.hpp"

#include <algorithm>
#include <fcntl.h>
#include <fmt/core.h>
#include <fstream>
#include <ptxrt/host/error.hpp>
#include <unistd.h>

namespace ptxrt::launcher {
namespace {

constexpr const char *report_variable = "PTXRT_EXEC_REPORTS";

template <class Visitor> void visit_options(exec_options &settings, Visitor visit) {
  visit("PTXRT_EXEC_HEAP", settings.heap_size);
  visit("PTXRT_EXEC_BUFFER", settings.buffer_size);
  visit("PTXRT_EXEC_STACK", settings.stack_size);
  visit("PTXRT_EXEC_DRIVER_RUNTIME", settings.uses_driver_runtime);
  visit("PTXRT_EXEC_HEAP_CHECK", settings.checks_heap);
  visit("PTXRT_EXEC_RED_ZONES", settings.needs_red_zones);
  visit("PTXRT_EXEC_HEAP_STATS", settings.shows_heap);
  visit("PTXRT_EXEC_WHERE", settings.lines.where);
  visit("PTXRT_EXEC_PREFIX", settings.lines.prefix);
  visit("PTXRT_EXEC_SORT", settings.lines.sort);
  visit("PTXRT_EXEC_COLLAPSE", settings.lines.collapse);
  visit("PTXRT_EXEC_JSON", settings.lines.json);
  visit("PTXRT_EXEC_COLOUR", settings.lines.colour);
  visit("PTXRT_EXEC_ONLY_BLOCK", settings.lines.only_block);
  visit("PTXRT_EXEC_ONLY_THREAD", settings.lines.only_thread);
  visit("PTXRT_EXEC_ONLY_LINE", settings.lines.only_line);
  visit("PTXRT_EXEC_TAIL", settings.lines.tail);
  visit("PTXRT_EXEC_HOLD_LIMIT", settings.lines.hold_limit);
}

std::string variable_text(const std::string &text) { return text; }
std::string variable_text(std::optional<uint64_t> number) {
  return number ? std::to_string(*number) : "";
}

} // namespace

void export_options(exec_options settings, const std::filesystem::path &report_file) {
  visit_options(settings, [](const char *name, const auto &value) {
    setenv(name, variable_text(value).c_str(), 1);
  });
  setenv(report_variable, report_file.c_str(), 1);
}

exec_options import_options() {
  exec_options settings;
  visit_options(settings, []<class Value>(const char *name, Value &value) {
    const std::string_view text = environment_variable(name);
    if constexpr (std::is_same_v<Value, std::string>) {
      value = text;
    } else if (const std::optional<uint64_t> number = to_number<uint64_t>(text)) {
      value = Value(number.value_or(0));
    } else if (!text.empty()) {
      throw error(PTXRT_ERROR_USAGE, fmt::format("{} is '{}', and must be a number", name, text));
    }
  });
  return settings;
}

bool is_present() { return !environment_variable(report_variable).empty(); }

void send(event what, std::string_view text) noexcept try {
  if (!is_present()) {
    return;
  }
  std::string line = fmt::format("{}{} {}\n", static_cast<char>(what), getpid(), text);
  std::replace(line.begin(), line.end() - 1, '\n', ' ');
  // The file is not created, because a process may outlive the launcher that would delete it.
  const int file = open(std::getenv(report_variable), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file >= 0) {
    write_blocking(file, line);
    close(file);
  }
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the host is out of memory
}

std::vector<report> read_reports(const std::filesystem::path &report_file) {
  std::vector<report> reports;
  std::ifstream file(report_file);
  char what = 0;
  pid_t process = 0;
  for (std::string text; std::getline((file >> what >> process).ignore(), text);) {
    reports.push_back({static_cast<event>(what), process, text});
  }
  return reports;
}

} // namespace ptxrt::launcher
