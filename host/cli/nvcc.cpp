#include "cli/nvcc.hpp"

#include "cli/architectures.hpp"
#include "cli/files.hpp"
#include "cli/installation.hpp"

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

/// All but the input.
std::vector<std::string> flags_for(const build_options &build) {
  const std::string target = build.architecture.empty() ? default_architecture : build.architecture;
  // The virtual architecture, because sm_90a stands for two.
  std::vector<std::string> flags = {"-ptx", "-x", "cu", "-arch=compute_" + target.substr(3)};
  flags.insert(flags.end(), {"-std=c++20", "-isystem", include_dir()});
  // These stand in for the prelude, which only clang can read.
  flags.insert(flags.end(),
               {"-include", "stdio.h,assert.h,ptxrt/ptxrt.h,ptxrt/detail/prelude/nothrow.h"});
  // nvcc's own -O is for host code. Its -G alone means -O0, and refuses to be told so twice.
  const std::string level = fmt::format("-Xcicc=-O{}", build.optimization);
  if (!build.debug) {
    flags.push_back(level);
  } else if (build.optimization == 0) {
    flags.emplace_back("-G");
  } else {
    flags.insert(flags.end(), {"-G", "-dopt=on", level});
  }
  flags.insert(flags.end(), build.compiler_flags.begin(), build.compiler_flags.end());
  flags.insert(flags.end(), {"-o", "-"});
  return flags;
}

} // namespace

fs::path find_nvcc() {
  const std::optional<toolkit> kit = find_toolkit();
  const fs::path beside = kit ? kit->ptxas.parent_path() / "nvcc" : "";
  std::error_code unreadable;
  return fs::exists(beside, unreadable) ? beside : find_on_path("nvcc");
}

void check_nvcc_input(const build_options &build) {
  if (extension_of(build.file) != ".cu") {
    throw error("--compiler nvcc takes only .cu files, and {} is not one", build.file.string());
  }
  if (build.emit_llvm) {
    throw error("nvcc gives no LLVM IR; --emit-llvm needs --compiler clang");
  }
  if (build.no_toolkit) {
    throw error("nvcc is part of the CUDA toolkit; --no-toolkit needs --compiler clang");
  }
  if (find_nvcc().empty()) {
    throw error("--compiler nvcc: there is no nvcc; install a CUDA toolkit, and set CUDA_HOME or "
                "put its bin folder on PATH");
  }
}

bool is_plain_for_nvcc(const std::string &path) {
  return !path.starts_with('-') && path.find_first_of("$`\"\\\n") == std::string::npos;
}

process_call nvcc_call(const build_options &build, const std::optional<std::string> &input) {
  std::vector<std::string> flags = flags_for(build);
  flags.push_back(input ? "-" : build.file.string());
  return {find_nvcc(), std::move(flags), input.value_or("")};
}

} // namespace ptxrt::cli
