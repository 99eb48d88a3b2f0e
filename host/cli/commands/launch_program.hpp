// Runs a whole program on our CUDA libraries, for `exec` and `run`, and decides the exit code.
// common/launcher.hpp has what it exchanges with those libraries.
#pragma once

#include "cli/commands/commands.hpp"
#include "toolchain/support/temporary_folder.hpp"

namespace ptxrt::cli {

struct program_call {
  std::filesystem::path file;
  std::vector<std::string> words; ///< Its argv.
  /// It names a folder for libcudart that the dynamic linker prefers to LD_LIBRARY_PATH.
  bool needs_preload = false;
};

struct program_device {
  std::string name;   ///< As for --device.
  std::string notice; ///< Set if `auto` has found no GPU.
};

/// Returns the exit code.
int launch_program(const program_call &call, const program_device &device,
                   const build_options &build, const run_options &options,
                   const temporary_folder &scratch);

} // namespace ptxrt::cli
