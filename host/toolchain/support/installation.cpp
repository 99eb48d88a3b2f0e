#include "toolchain/support/installation.hpp"

#include "strings.hpp"
#include "toolchain/support/error.hpp"
#include "toolchain/support/process.hpp"

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

std::optional<toolkit> toolkit_in(const fs::path &home) {
  // conda-forge keeps the headers in the second place.
  for (const fs::path &root : {home, home / "targets/x86_64-linux"}) {
    std::error_code unreadable;
    if (fs::exists(root / "include/cuda.h", unreadable) &&
        fs::exists(root / "nvvm/libdevice/libdevice.10.bc", unreadable)) {
      return toolkit{root, home / "bin"};
    }
  }
  return std::nullopt;
}

} // namespace

fs::path library_dir() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/ptxrt";
}
fs::path cpu_driver_dir() { return library_dir() / "cpu"; }

fs::path clang_path() {
  fs::path chosen = environment_variable("PTXRT_CLANG");
  if (chosen.has_parent_path()) {
    return chosen;
  }
  const fs::path name = chosen.empty() ? "clang-22" : chosen;
  if (fs::path on_path = find_on_path(name); !on_path.empty()) {
    return on_path;
  }
  if (std::error_code unreadable; chosen.empty() && fs::exists(PTXRT_CLANG, unreadable)) {
    return PTXRT_CLANG;
  }
  throw error("cannot find {} on PATH; install clang 22, or set PTXRT_CLANG to its path",
              name.string());
}

std::optional<toolkit> find_toolkit() {
  for (const char *name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const fs::path home = environment_variable(name); !home.empty()) {
      return toolkit_in(home);
    }
  }
  const fs::path ptxas = find_on_path("ptxas");
  const std::optional<toolkit> nearby =
      ptxas.empty() ? std::nullopt : toolkit_in(fs::canonical(ptxas).parent_path().parent_path());
  return nearby ? nearby : toolkit_in("/usr/local/cuda");
}

fs::path find_toolkit_program(const std::string &name) {
  const std::optional<toolkit> cuda = find_toolkit();
  std::error_code unreadable;
  return cuda && fs::exists(cuda->bin / name, unreadable) ? cuda->bin / name : find_on_path(name);
}

} // namespace ptxrt::toolchain
