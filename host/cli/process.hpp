#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ptxrt::cli {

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
process_result run_process(const std::filesystem::path &program,
                           const std::vector<std::string> &arguments, std::string_view input = {});

/// Empty if the program is not on PATH.
std::filesystem::path find_on_path(const std::string &name);

} // namespace ptxrt::cli
