#include "toolchain/host_code.hpp"

#include "toolchain/support/input_file.hpp"

#include <regex>
#include <set>
#include <unistd.h>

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
      length = source.find_first_of("\r\n");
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

/// Whether `pattern`, which holds `word`, matches the code of the file or of one that it includes.
/// The bounds in the patterns keep std::regex's recursion shallow.
bool search_sources(const std::filesystem::path &file, std::string_view word,
                    const std::regex &pattern, std::set<std::filesystem::path> &seen) {
  // A pipe's text must be left for the compiler.
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(file, unreadable) || access(file.c_str(), R_OK) != 0 ||
      !seen.insert(std::filesystem::canonical(file)).second) {
    return false;
  }
  const std::string source = read_file(file);
  if (source.find(word) != std::string::npos && std::regex_search(code_only(source), pattern)) {
    return true;
  }
  static const std::regex include(R"re(include[ \t]{0,80}"([^"\n]{1,255})")re");
  for (size_t at = source.find("include"); at != std::string::npos;
       at = source.find("include", at + 1)) {
    if (std::smatch found; std::regex_search(source.begin() + at, source.end(), found, include,
                                             std::regex_constants::match_continuous) &&
                           search_sources(file.parent_path() / found.str(1), word, pattern, seen)) {
      return true;
    }
  }
  return false;
}

} // namespace

bool mentions_main(const std::filesystem::path &file) {
  static const std::regex definition(
      R"(\b(int|int32_t|signed|auto|__host__)\s{1,80}main\s{0,80}\()");
  std::set<std::filesystem::path> seen;
  return search_sources(file, "main", definition, seen);
}

bool includes_openmp(const std::filesystem::path &file) {
  static const std::regex directive(R"(include\s{0,80}<omp\.h>)");
  std::set<std::filesystem::path> seen;
  return search_sources(file, "omp.h", directive, seen);
}

} // namespace ptxrt::toolchain
