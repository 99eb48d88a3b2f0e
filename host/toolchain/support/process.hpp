// Runs compilers as child processes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ptxrt::toolchain {

struct process_result {
  bool succeeded;
  std::string out;
  std::string err;
};

struct process_call {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::string input;
};

/// Runs programs side by side, with no shell, until all have ended.
std::vector<process_result> run_processes(const std::vector<process_call> &calls);
inline process_result run_process(const process_call &call) {
  return std::move(run_processes({call})[0]);
}

/// Empty if the program is not on PATH.
std::filesystem::path find_on_path(const std::string &name);

} // namespace ptxrt::toolchain
