// `config --cflags`.
#include "cli/commands/commands.hpp"
#include "strings.hpp"
#include "toolchain/recipe/clang_flags.hpp"

#include <regex>

namespace ptxrt::cli {

std::string shell_flags(const build_options &build) {
  const clang_job job = {.library_dir = library_dir(),
                         .architecture = build.architecture,
                         .uses_driver_runtime = build.uses_driver_runtime};
  const std::regex special(R"([\s"'`$&|;<>(){}\[\]*?!#~\\])");
  return join(clang_flags(job), " ",
              [&](const std::string &flag) { return std::regex_replace(flag, special, R"(\$&)"); });
}

} // namespace ptxrt::cli
