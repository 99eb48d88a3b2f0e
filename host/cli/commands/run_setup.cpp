#include "cli/commands/run_setup.hpp"

#include "cli/support/output_file.hpp"
#include "cli/support/standard_streams.hpp"
#include "cli/support/terminal.hpp"
#include "loader/runtime.hpp"
#include "suppressions.hpp"

#include <unistd.h>

namespace ptxrt::cli {

std::string apply_modes(const run_options &options) {
  const cpu_modes &modes = options.modes;
  const char *needs_cpu = nullptr;
  const auto pass = [&](bool is_set, const char *flag, const char *variable,
                        const std::string &text = "1") {
    if (is_set) {
      setenv(variable, text.c_str(), 1);
      needs_cpu = flag;
    }
  };
  // The program may change its directory.
  const auto absolute = [](const std::string &path) {
    return path.empty() ? ""
                        : std::filesystem::absolute(path == "-" ? "/dev/stdout" : path).string();
  };
  if (modes.resident == "default") {
    setenv("PTXRT_CPU_RESIDENT", "default", 1);
  }
  pass(modes.resident == "full", "--resident full", "PTXRT_CPU_RESIDENT", "full");
  pass(modes.seed.has_value(), "--seed", "PTXRT_CPU_SEED", std::to_string(modes.seed.value_or(0)));
  pass(modes.stats, "--stats", "PTXRT_CPU_STATS");
  pass(modes.is_strict, "--strict", "PTXRT_CPU_STRICT");
  pass(!modes.suppress_file.empty(), "--suppress", "PTXRT_CPU_SUPPRESS",
       absolute(modes.suppress_file));
  pass(!modes.findings_file.empty(), "--findings", "PTXRT_CPU_FINDINGS",
       absolute(modes.findings_file));
  pass(modes.finds_nan, "--find-nan", "PTXRT_CPU_FIND_NAN");
  pass(modes.checks(), "--check", "PTXRT_CPU_CHECK");
  if (needs_cpu == nullptr) {
    return options.device;
  }
  if (options.device.starts_with("gpu")) {
    throw error("{} needs the CPU device, and the device is '{}'; add --device cpu", needs_cpu,
                options.device);
  }
  setenv("PTXRT_CPU_KEEP_GOING", "1", 1);
  if (!modes.suppress_file.empty()) {
    read_suppressions(modes.suppress_file);
  }
  if (!modes.findings_file.empty()) {
    // Each process of the run appends to it.
    write_file(modes.findings_file, "");
  }
  return options.device == "auto" ? "cpu" : options.device;
}

loader::device_choice open_device(std::string_view name) {
  return loader::choose_device(name, cpu_driver_dir(), "--device or PTXRT_DEVICE");
}

ptxrt::options runtime_options(const build_options &build, const run_options &options) {
  ptxrt::options setup = options.loader_options;
  setup.output = print_kernel_text;
  setup.diagnostics = print_runtime_line;
  setup.binds_system_calls = !build.uses_driver_runtime;
  setup.lines.colour = wants_colour(STDOUT_FILENO);
  loader::check_options(setup);
  return setup;
}

} // namespace ptxrt::cli
