// The `exec` command. It refuses a program that cannot work with our CUDA runtime library.
#include "cli/commands/launch_program.hpp"
#include "cli/commands/run_setup.hpp"
#include "cli/support/signals.hpp"
#include "fatbin/executable.hpp"
#include "strings.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/process.hpp"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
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

fatbin::executable inspect_executable(const std::filesystem::path &file) {
  if (access(file.c_str(), R_OK) != 0 || std::filesystem::is_empty(file)) {
    return {};
  }
  // Mapped, because only a few pages of a large program are read.
  namespace ipc = boost::interprocess;
  const ipc::mapped_region bytes(ipc::file_mapping(file.c_str(), ipc::read_only), ipc::read_only);
  try {
    return fatbin::read_executable(
        {static_cast<const char *>(bytes.get_address()), bytes.get_size()});
  } catch (const fatbin::error &problem) {
    throw error("cannot run {}: {}", file.string(), problem.what());
  }
}

void check_executable(const fatbin::executable &program, std::string_view name) {
  std::vector<std::string> faults;
  if (program.has_static_cudart) {
    faults.emplace_back("it has NVIDIA's CUDA runtime linked in statically, so ptxrt's cannot "
                        "replace it; rebuild it with nvcc -cudart shared, or in CMake with "
                        "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared");
  } else if (!program.shared_cudart.empty() && program.shared_cudart != "libcudart.so.13") {
    faults.push_back(fmt::format("it needs {}, and ptxrt has libcudart.so.13; rebuild it with CUDA "
                                 "13's nvcc -cudart shared, or with `ptxrt build`",
                                 program.shared_cudart));
  }
  if (program.has_device_code && !program.has_ptx) {
    faults.emplace_back("it holds machine code and no PTX; rebuild it with nvcc -arch=sm_75 or "
                        "-gencode arch=compute_75,code=compute_75, or with clang "
                        "--cuda-include-ptx=all");
  }
  if (!faults.empty()) {
    throw error("cannot run {}: {}", name, join(faults, ". Also, "));
  }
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
