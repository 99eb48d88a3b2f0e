// The `exec` command. It refuses a program that cannot work with our CUDA runtime library.
#include "cli/commands/check_executable.hpp"
#include "cli/commands/launch_program.hpp"
#include "cli/commands/run_setup.hpp"
#include "cli/support/signals.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/process.hpp"

#include <unistd.h>

namespace ptxrt::cli {
namespace {

/// Looks on PATH for a name without a slash, as a shell does.
std::filesystem::path find_executable(const std::string &name) {
  const bool is_path = name.find('/') != std::string::npos;
  std::filesystem::path file = is_path ? std::filesystem::path(name) : find_on_path(name);
  const std::filesystem::path &named = file.empty() ? std::filesystem::path(name) : file;
  if (is_program_source(named) && access(named.c_str(), X_OK) != 0) {
    throw error("{} is a source file; use `ptxrt run` or `ptxrt build`", name);
  }
  if (file.empty()) {
    throw error("cannot find '{}' on PATH{}", name,
                access(name.c_str(), F_OK) == 0 ? "; for the file here, write ./" + name : "");
  }
  if (access(file.c_str(), X_OK) != 0) {
    throw_file_error("run", file, errno);
  }
  if (!std::filesystem::is_regular_file(file)) {
    throw_file_error("run", file, std::filesystem::is_directory(file) ? EISDIR : EACCES);
  }
  return file;
}

/// The CPU device is slow to load, so this leaves it to the program where it can.
program_device choose_for_program(const std::string &name) {
  if (std::filesystem::exists(cpu_driver_dir() / "libcuda.so.1")) {
    if (name == "cpu") {
      return {name};
    }
    if (name == "auto") {
      try {
        loader::gpu_devices();
      } catch (const ptxrt::error &) {
        return {name, loader::no_gpu_notice};
      }
    }
  }
  return {name, open_device(name).notice};
}

} // namespace

int exec_command(const std::vector<std::string> &words, const build_options &build,
                 const run_options &options) {
  runtime_options(build, options);
  const std::filesystem::path file = find_executable(words.at(0));
  const fatbin::executable program = inspect_executable(file);
  check_executable(program, words[0]);
  const program_device device = choose_for_program(apply_modes(options));
  // A signal waits until the folder is deleted.
  const signal_delay delay;
  const temporary_folder scratch;
  return launch_program({file, words, program.has_rpath && !program.shared_cudart.empty()}, device,
                        build, options, scratch);
}

} // namespace ptxrt::cli
