// File handling for the two small programs of this folder, which link nothing of support/.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

namespace ptxrt::toolchain {

template <class Rewrite>
void rewrite_file(const std::filesystem::path &from, const std::filesystem::path &to,
                  Rewrite rewrite) {
  std::ostringstream text;
  if (!(text << std::ifstream(from).rdbuf())) {
    throw std::runtime_error("cannot read " + from.string());
  }
  const std::string result = rewrite(text.view());
  if (!(std::ofstream(to) << result << std::flush)) {
    throw std::runtime_error("cannot write " + to.string());
  }
}

} // namespace ptxrt::toolchain
