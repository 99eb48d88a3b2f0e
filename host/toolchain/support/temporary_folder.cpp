#include "toolchain/support/temporary_folder.hpp"

#include "strings.hpp"
#include "toolchain/support/error.hpp"
#include "toolchain/support/input_file.hpp"

#include <cstring>
#include <fstream>

namespace ptxrt::toolchain {

temporary_folder::temporary_folder() {
  const auto parent = std::filesystem::absolute(environment_variable("TMPDIR", "/tmp"));
  std::string name = parent / "ptxrt-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw error("cannot make a temporary folder in {}: {}; set TMPDIR to another place",
                parent.string(), std::strerror(errno));
  }
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path temporary_folder::write(const std::filesystem::path &name,
                                              std::string_view bytes) const {
  std::ofstream file(path_ / name, std::ios::binary);
  file << bytes;
  file.close();
  if (!file.good()) {
    throw_file_error("write", path_ / name, errno);
  }
  return path_ / name;
}

} // namespace ptxrt::toolchain
