#include "toolchain/host_code.hpp"

#include "toolchain/support/input_file.hpp"

#include <regex>

namespace ptxrt::toolchain {
namespace {

/// Replaces each comment and string literal by a space.
std::string code_only(std::string_view source) {
  std::string code;
  while (!source.empty()) {
    size_t length = 1;
    if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
    } else if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with('"')) {
      while (length < source.size() && source[length] != '"' && source[length] != '\n') {
        length += source[length] == '\\' ? 2 : 1;
      }
      ++length;
    }
    code.push_back(length == 1 ? source.front() : ' ');
    source.remove_prefix(std::min(length, source.size()));
  }
  return code;
}

} // namespace

bool has_main(const std::filesystem::path &file, const loader::program &code) {
  if (extension_of(file) != ".cu") {
    const ptx::function *found = code.outline().find_function("main");
    return found != nullptr && !found->is_kernel;
  }
  // A pipe cannot be read again after the compiler.
  if (std::filesystem::is_fifo(file)) {
    return false;
  }
  // Host functions leave no trace in the PTX. The bounds keep std::regex's recursion shallow.
  static const std::regex definition(R"(\b(int|auto)\s{1,80}main\s{0,80}\()");
  const std::string source = read_file(file);
  return source.find("main") != std::string::npos &&
         std::regex_search(code_only(source), definition);
}

} // namespace ptxrt::toolchain
