#include "toolchain/support/text.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>

namespace ptxrt::toolchain {

std::vector<std::string> split(std::string_view text, const char *separators) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separators));
  for (std::string &part : parts) {
    boost::trim(part);
  }
  return parts;
}

std::vector<std::string> split_outside(std::string_view text, char separator,
                                       std::string_view openers, std::string_view closers) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth +=
        static_cast<int>(std::ranges::count(openers, letter) - std::ranges::count(closers, letter));
    if (letter == separator && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back().push_back(letter);
    }
  }
  for (std::string &part : parts) {
    boost::trim(part);
  }
  std::erase(parts, "");
  return parts;
}

} // namespace ptxrt::toolchain
