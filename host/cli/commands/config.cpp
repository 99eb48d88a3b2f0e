// `config --cflags`.
#include "cli/commands/commands.hpp"
#include "toolchain/recipe/clang_flags.hpp"

#include <regex>

namespace ptxrt::cli {

std::string shell_flags(const build_options &build) {
  const clang_job job = {.library_dir = library_dir(),
                         .architecture = build.architecture,
                         .driver_runtime = build.driver_runtime};
  const std::regex special(R"([\s"'`$&|;<>(){}\[\]*?!#~\\])");
  std::string line;
  for (const std::string &flag : clang_flags(job)) {
    line.append(line.empty() ? "" : " ").append(std::regex_replace(flag, special, R"(\$&)"));
  }
  return line;
}

} // namespace ptxrt::cli
