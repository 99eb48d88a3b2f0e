#include "cli/clang.hpp"

#include "cli/flags.hpp"

#include <fmt/core.h>
#include <regex>
#include <span>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

struct blanks {
  std::string toolkit;
  std::string arch;
  uint32_t ptx;
};

std::vector<std::string> filled(std::span<const char *const> patterns, const blanks &values) {
  const std::string include = include_dir();
  std::vector<std::string> result;
  for (const char *pattern : patterns) {
    result.push_back(fmt::format(fmt::runtime(pattern), fmt::arg("include", include),
                                 fmt::arg("toolkit", values.toolkit), fmt::arg("arch", values.arch),
                                 fmt::arg("ptx", values.ptx)));
  }
  return result;
}

} // namespace

void clang_command::add(const std::vector<std::string> &more) {
  flags_.insert(flags_.end(), more.begin(), more.end());
}

void clang_command::target_cuda(const std::optional<toolkit> &kit, uint32_t ptx_version) {
  const blanks values = {.toolkit = kit ? kit->root.string() : "", .ptx = ptx_version};
  add(filled(flags::cuda, values));
  if (kit) {
    add(filled(flags::toolkit_version, values));
    add(filled(flags::toolkit_headers, values));
  } else {
    add(filled(flags::own_version, values));
    add(filled(flags::own_headers, values));
  }
}

void clang_command::target_nvptx(const std::string &architecture, uint32_t ptx_version) {
  const blanks values = {.arch = architecture, .ptx = ptx_version};
  add(filled(flags::nvptx, values));
  add(filled(flags::own_version, values));
}

void clang_command::read_c() { add(filled(flags::c, {})); }
void clang_command::read_ir() { add(filled(flags::ir, {})); }

void clang_command::link(const fs::path &bitcode) {
  add({"-Xclang", "-mlink-builtin-bitcode", "-Xclang", bitcode});
}

void clang_command::link_runtime(bool driver_runtime) {
  add({"-isystem", include_dir()});
  link(bitcode_path(driver_runtime));
}

process_call clang_command::call(std::string input) const {
  std::vector<std::string> all = {"-fno-crash-diagnostics"};
  if (isatty(STDERR_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr) {
    all.emplace_back("-fcolor-diagnostics");
  }
  all.insert(all.end(), flags_.begin(), flags_.end());
  return {clang_path(), std::move(all), std::move(input)};
}

// That is the stack trace that follows an ordinary error in the back end; the warning about IR in
// another LLVM release's NVPTX data layout, which clang goes on to replace; and our own #include.
std::string without_noise(const std::string &diagnostics) {
  static const std::regex noise("warning: Linking two modules of different data .*-n16:32:64'\n\n|"
                                "In file included from <stdin>:1:\n");
  return std::regex_replace(diagnostics.substr(0, diagnostics.find("PLEASE submit a bug report")),
                            noise, "");
}

} // namespace ptxrt::cli
