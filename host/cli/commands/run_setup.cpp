#include "cli/commands/run_setup.hpp"

#include "cli/support/standard_streams.hpp"
#include "cli/support/terminal.hpp"
#include "loader/runtime.hpp"

#include <unistd.h>

namespace ptxrt::cli {

std::string apply_modes(const run_options &options) {
  const auto &[check, stats, seed, resident] = options.modes;
  if (!resident.empty()) {
    setenv("PTXRT_CPU_RESIDENT", resident.c_str(), 1);
  }
  if (!check && !stats && !seed && resident != "full") {
    return options.device;
  }
  if (options.device.starts_with("gpu")) {
    throw error("--{} needs the CPU device, and the device is '{}'; add --device cpu",
                check   ? "check"
                : stats ? "stats"
                : seed  ? "seed"
                        : "resident full",
                options.device);
  }
  if (check) {
    setenv("PTXRT_CPU_CHECK", "1", 1);
  }
  if (stats) {
    setenv("PTXRT_CPU_STATS", "1", 1);
  }
  if (seed) {
    setenv("PTXRT_CPU_SEED", std::to_string(*seed).c_str(), 1);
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
