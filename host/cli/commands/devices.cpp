// The `devices` command.
#include "cli/commands/commands.hpp"
#include "cli/support/standard_streams.hpp"
#include "loader/driver/device_choice.hpp"

namespace ptxrt::cli {
namespace {

std::vector<loader::device> cpus() { return loader::cpu_devices(cpu_driver_dir()); }

void list(std::vector<loader::device> (*search)(), bool is_numbered) {
  std::vector<loader::device> found;
  try {
    found = search();
  } catch (const error &problem) {
    report(problem.what());
  }
  for (size_t index = 0; index < found.size(); ++index) {
    const loader::device &each = found[index];
    print(fmt::format("{:6} {}, sm_{}, {} SMs, {} MiB\n",
                      is_numbered ? fmt::format("gpu:{}", index) : "cpu", each.name(),
                      each.architecture(), each.attribute(cu::device_attribute::multiprocessors),
                      each.memory() >> 20));
  }
}

} // namespace

void devices_command() {
  // The GPU comes first: once the CPU device is loaded, it answers to the same library name.
  list(loader::gpu_devices, true);
  list(cpus, false);
}

} // namespace ptxrt::cli
