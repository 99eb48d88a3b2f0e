#include "toolchain/clang.hpp"

#include "toolchain/support/installation.hpp"

#include <regex>
#include <unistd.h>

namespace ptxrt::toolchain {

process_call clang_call(flag_list flags, std::string input) {
  flags.insert(flags.begin(), "-fno-crash-diagnostics");
  if (isatty(STDERR_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr) {
    flags.insert(flags.begin(), "-fcolor-diagnostics");
  }
  return {clang_path(), std::move(flags), std::move(input)};
}

// The noise is the stack trace that follows an ordinary error in the back end; the warning about IR
// in another LLVM release's NVPTX data layout, which clang goes on to replace; and our own
// #include.
std::string without_noise(const std::string &diagnostics) {
  static const std::regex noise("warning: Linking two modules of different data .*-n16:32:64'\n\n|"
                                "In file included from <stdin>:1:\n");
  return std::regex_replace(diagnostics.substr(0, diagnostics.find("PLEASE submit a bug report")),
                            noise, "");
}

} // namespace ptxrt::toolchain
