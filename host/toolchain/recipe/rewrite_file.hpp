// File handling for the two small programs of this folder, which link nothing of support/.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

namespace ptxrt::toolchain {

inline std::string read_text(const std::filesystem::path &file) {
  const std::ifstream stream(file);
  if (!stream) {
    throw std::runtime_error("cannot read " + file.string());
  }
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

template <class Rewrite>
void rewrite_file(const std::filesystem::path &from, const std::filesystem::path &to,
                  Rewrite rewrite) {
  const std::string result = rewrite(read_text(from));
  if (!(std::ofstream(to) << result << std::flush)) {
    throw std::runtime_error("cannot write " + to.string());
  }
}

} // namespace ptxrt::toolchain
