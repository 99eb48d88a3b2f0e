// The commands, and the options that command_line.cpp fills in for them.
#pragma once

#include "cli/support/errors.hpp"
#include "toolchain/build_options.hpp"
#include "toolchain/ir/options.hpp"

#include <ptxrt/host/launch_shape.hpp>
#include <ptxrt/host/options.hpp>

namespace ptxrt::cli {

/// What only the CPU device can do.
struct cpu_modes {
  bool check = false;
  bool finds_nan = false;
  bool is_strict = false;
  std::string suppress_file;
  std::string findings_file;
  bool stats = false;
  std::optional<uint64_t> seed;
  std::string resident; ///< Empty, "default" or "full".

  /// The options about findings imply `--check`, unless they are for `--find-nan`.
  bool checks() const {
    return check || (!finds_nan && (is_strict || !suppress_file.empty() || !findings_file.empty()));
  }
};

struct run_options {
  std::vector<std::string> kernels;
  launch_shape shape;
  bool is_cooperative = false;
  std::vector<std::string> arguments;
  std::vector<std::string> variable_values; ///< Each --set.
  std::vector<std::string> dumps;
  std::string device = "auto";
  ptxrt::options loader_options;
  std::optional<double> timeout;
  bool shows_time = false;
  bool shows_heap = false;
  cpu_modes modes;

  std::vector<std::string> program_arguments; ///< Each --argv.
  std::string launch_option; ///< One that was given and describes a launch, such as --grid.
  // Whether these were given, and so override a program's own limits.
  bool has_heap_size = false;
  bool has_buffer_size = false;
};

// The commands. Each throws `ptxrt::error` for bad input. Those that may run a whole program return
// the exit code.
int run_command(build_options build, const run_options &options);
/// `words` are the program and its arguments.
int exec_command(const std::vector<std::string> &words, const build_options &build,
                 const run_options &options);
void build_command(build_options build, const std::vector<std::filesystem::path> &inputs,
                   const std::filesystem::path &output);
void compile_command(const build_options &build, const std::filesystem::path &output,
                     bool allows_undefined);
/// Either path may be `-`.
void lower_command(const std::filesystem::path &input, const std::filesystem::path &output,
                   const toolchain::ir::lowering_options &options);
void inspect_command(const build_options &build, bool checks_heap);
void devices_command();
/// `config --cflags`: clang's flags for a .cu file without a toolkit, escaped as pkg-config's are.
std::string shell_flags(const build_options &build);

} // namespace ptxrt::cli
