#include "toolchain/recipe/libstdcxx.hpp"

#include <charconv>
#include <sys/utsname.h>

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

/// The folder with this machine's configuration of a release, or an empty path. Debian has it under
/// /usr/include/TRIPLE, and GCC's own layout under the release's folder.
fs::path find_configuration(const fs::path &release) {
  utsname system = {};
  uname(&system);
  std::error_code ignored;
  for (const auto &[parent, rest] :
       {std::pair<fs::path, fs::path>("/usr/include", "c++" / release.filename()),
        {release, "."}}) {
    for (const fs::path &triple : fs::directory_iterator(parent, ignored)) {
      if (triple.filename().string().starts_with(system.machine) &&
          fs::exists(triple / rest / "bits/c++config.h", ignored)) {
        return triple / rest;
      }
    }
  }
  return {};
}

} // namespace

std::vector<fs::path> find_libstdcxx_headers() {
  std::vector<fs::path> folders;
  int newest = 0;
  std::error_code ignored;
  for (const fs::path &release : fs::directory_iterator("/usr/include/c++", ignored)) {
    const std::string name = release.filename();
    int major = 0;
    std::from_chars(name.data(), name.data() + name.size(), major);
    if (const fs::path configuration = major > newest ? find_configuration(release) : fs::path();
        !configuration.empty()) {
      newest = major;
      folders = {release, configuration};
    }
  }
  return folders;
}

} // namespace ptxrt::toolchain
