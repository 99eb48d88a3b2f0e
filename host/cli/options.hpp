#pragma once

#include "cli/loader.hpp"
#include "loader/runtime.hpp"

#include <filesystem>

namespace ptxrt::cli {

enum exit_code : uint8_t {
  success = 0,
  kernel_failed = 1,
  bad_input = 2,
  timed_out = 124,
  signalled = 128, ///< Plus the signal's number.
  cut_short = 141  ///< The reader of stdout has gone. A shell shows this for SIGPIPE.
};

struct build_options {
  std::filesystem::path file;
  std::string architecture; ///< Empty for the command's default.
  int optimization = 2;
  bool debug = false;
  bool uses_nvcc = false;
  bool driver_runtime = false;
  bool no_toolkit = false;
  bool emit_llvm = false;
  std::vector<std::string> compiler_flags;
};

/// What only the CPU device can do.
struct cpu_modes {
  bool check = false;
  bool stats = false;
  std::optional<uint64_t> seed;
};

struct run_options {
  std::vector<std::string> kernels;
  launch_shape shape;
  std::vector<std::string> arguments;
  std::vector<std::string> settings;
  std::vector<std::string> dumps;
  std::string device = "auto";
  ptxrt::options runtime;
  std::optional<double> timeout;
  bool shows_time = false;
  bool shows_heap = false;
  cpu_modes modes;
};

// The commands. Each throws `ptxrt::error` for bad input.
void run(build_options build, const run_options &options);
void inspect(const build_options &build, bool checks_heap);
void list_devices();

} // namespace ptxrt::cli
