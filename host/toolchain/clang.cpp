#include "toolchain/clang.hpp"

#include "strings.hpp"
#include "toolchain/ir/local_checks.hpp"
#include "toolchain/ir/maths_calls.hpp"
#include "toolchain/support/installation.hpp"

#include <regex>
#include <unistd.h>

namespace ptxrt::toolchain {

process_call clang_call(flag_list flags, std::string input) {
  flags.insert(flags.begin(), "-fno-crash-diagnostics");
  if (isatty(STDERR_FILENO) == 1 && environment_variable("NO_COLOR").empty()) {
    flags.insert(flags.begin(), "-fcolor-diagnostics");
  }
  return {clang_path(), std::move(flags), std::move(input)};
}

process_call link_call(std::string_view text, clang_job job, const build_options &build,
                       flag_list flags) {
  std::string lowered =
      prepare_link(build.is_for_check ? ir::with_local_checks(text) : text, job, build.emit_llvm);
  if (build.is_for_find_nan) {
    lowered = ir::with_whole_maths_calls(lowered);
    // Arithmetic that runs ahead of its guard would make NaNs that the source does not.
    for (const char *option :
         {"-phi-node-folding-threshold=0", "-two-entry-phi-node-folding-threshold=0",
          "-speculate-one-expensive-inst=false", "-spec-exec-max-speculation-cost=0",
          "-disable-machine-cse"}) {
      append(flags, {"-mllvm", option});
    }
  }
  if (build.is_for_check) {
    append(flags, {"-Xclang", "-fsanitize=local-bounds", "-Xclang",
                   "-fsanitize-recover=local-bounds", "-Xclang", "-fsanitize-minimal-runtime"});
  }
  flags.push_back(fmt::format("-O{}", build.optimization));
  append(flags, clang_flags(job, build.compiler_flags));
  flags.emplace_back("-");
  return clang_call(std::move(flags), std::move(lowered));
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
