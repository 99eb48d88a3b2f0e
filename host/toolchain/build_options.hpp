// What to build, and how.
#pragma once

#include "toolchain/support/error.hpp"
#include "toolchain/support/installation.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace ptxrt::toolchain {

struct build_options {
  std::filesystem::path file;
  std::string architecture; ///< Empty for the command's default.
  int optimization = 2;
  bool debug = false;
  /// Line tables, for printf and for reports, even without `debug`. Unset for the command's
  /// default.
  std::optional<bool> needs_lines;
  bool is_for_check = false;    ///< With clang, see ir/local_checks.hpp.
  bool is_for_find_nan = false; ///< With clang, see ir/maths_calls.hpp.
  bool uses_nvcc = false;
  bool is_compiler_chosen = false; ///< If not, nvcc gets the CUDA files that clang refuses.
  bool uses_driver_runtime = false;
  bool no_toolkit = false;
  bool emit_llvm = false;
  std::vector<std::string> compiler_flags;
  /// Takes the compiler's messages and our notices, in whole lines.
  std::function<void(std::string_view)> diagnostics;
  /// Whether a signal is waiting for the build to end, so that no more steps should start.
  std::function<bool()> is_interrupted = [] { return false; };

  void notify(std::string_view sentence) const {
    diagnostics(fmt::format("ptxrt: {}\n", sentence));
  }
  /// The root of the CUDA toolkit to use. Empty for none.
  std::filesystem::path toolkit_root() const {
    return no_toolkit ? "" : find_toolkit().value_or(toolkit()).root;
  }
};

} // namespace ptxrt::toolchain
