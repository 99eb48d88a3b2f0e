// The `build` command.
#include "cli/commands/commands.hpp"
#include "cli/support/output_file.hpp"
#include "cli/support/signals.hpp"
#include "strings.hpp"
#include "toolchain/programs/executable.hpp"
#include "toolchain/support/input_file.hpp"

namespace ptxrt::cli {

void build_command(build_options build, const std::vector<std::filesystem::path> &inputs,
                   const std::filesystem::path &output) {
  check_writable(output);
  for (const std::filesystem::path &input : inputs) {
    if (std::error_code missing; std::filesystem::equivalent(input, output, missing)) {
      throw error("the output would replace the input, {}", output.string());
    }
  }
  if (is_program_source(output)) {
    throw error("the output, {}, has the name of a source file; -o names the executable",
                output.string());
  }
  build.needs_lines = build.needs_lines.value_or(true);
  // A signal waits until the folder is deleted.
  const signal_delay delay;
  build.is_interrupted = pending_signal;
  const temporary_folder scratch;
  const std::optional<std::filesystem::path> program = build_executable(build, inputs, scratch);
  if (!program) {
    throw error(
        "there is no main in {}; `ptxrt compile` builds kernels alone",
        join(inputs, ", ", [](const std::filesystem::path &file) { return file.string(); }));
  }
  write_file(output, read_file(*program), true);
}

} // namespace ptxrt::cli
