#include "suppressions.hpp"

#include "strings.hpp"

#include <cstring>
#include <fmt/core.h>
#include <fnmatch.h>
#include <fstream>
#include <ptxrt/host/error.hpp>
#include <sstream>

namespace ptxrt {
namespace {

constexpr size_t max_file_size = 1 << 20;

/// Only `*` is special, because paths and C++ names have brackets.
bool fits_pattern(std::string_view pattern, std::string_view text) {
  std::string escaped;
  for (const char letter : pattern) {
    escaped.append(letter == '*' ? "" : "\\").push_back(letter);
  }
  return fnmatch(escaped.c_str(), std::string(text).c_str(), 0) == 0;
}

/// Returns what is wrong with the line, or nothing.
std::string parse_suppression(std::istream &words, std::string_view kind, suppression &rule) {
  std::vector<std::string_view> kinds;
  for (size_t index = 0; index < static_cast<size_t>(finding_kind::fault); ++index) {
    if (kinds.emplace_back(name_of(static_cast<finding_kind>(index))) == kind) {
      rule.kind = static_cast<finding_kind>(index);
    }
  }
  if (!rule.kind && kind != "*") {
    return fmt::format("it must start with * or one of {}", join(kinds, ", "));
  }
  std::string scope;
  if (!(words >> scope)) {
    return "";
  }
  std::getline(words >> std::ws, rule.pattern);
  rule.pattern.erase(rule.pattern.find_last_not_of(" \t") + 1);
  if ((scope != "kernel" && scope != "function" && scope != "line") || rule.pattern.empty()) {
    return "after the kind comes nothing, or 'kernel NAME', 'function NAME' or 'line FILE:LINE'";
  }
  using enum suppression::scope;
  rule.where = scope == "kernel" ? kernel : scope == "function" ? function : line;
  if (rule.where == line) {
    const size_t colon = rule.pattern.rfind(':');
    rule.line = to_number<uint32_t>(rule.pattern.substr(colon + 1)).value_or(0);
    if (colon == std::string::npos || rule.line == 0) {
      return fmt::format("'{}' must be FILE:LINE", rule.pattern);
    }
    rule.pattern = std::filesystem::path(rule.pattern.substr(0, colon)).lexically_normal();
  }
  return "";
}

} // namespace

bool suppression::matches_name(std::string_view name) const {
  const std::string_view bare = without_template_arguments(name);
  return fits_pattern(pattern, name) || fits_pattern(pattern, bare) ||
         fits_pattern("*::" + pattern, name) || fits_pattern("*::" + pattern, bare);
}

bool suppression::matches_line(std::string_view file, uint32_t number) const {
  return number == line && (fits_pattern(pattern, file) || fits_pattern("*/" + pattern, file));
}

std::vector<suppression> read_suppressions(const std::filesystem::path &file) {
  if (std::error_code ignored; std::filesystem::is_fifo(file, ignored)) {
    throw error(PTXRT_ERROR_USAGE,
                fmt::format("cannot read the suppressions in {}: it is a pipe, and each process of "
                            "a run reads them; save them to a file",
                            file.string()));
  }
  std::string text(max_file_size + 1, 0);
  std::ifstream input(file, std::ios::binary);
  if (input) {
    input.read(text.data(), std::ssize(text));
  }
  if (!input.eof()) {
    throw error(PTXRT_ERROR_USAGE,
                fmt::format("cannot read the suppressions in {}: {}", file.string(),
                            input ? "it has more than 1 MiB" : std::strerror(errno)));
  }
  text.resize(input.gcount());
  if (text.starts_with(byte_order_mark)) {
    text.erase(0, byte_order_mark.size());
  }
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos;) {
    text[at] = text[at + 1] == '\n' ? ' ' : '\n';
  }

  std::vector<suppression> rules;
  std::istringstream lines(text);
  uint32_t number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    std::istringstream words(line.substr(0, std::min(line.find(" # "), line.find("\t#"))));
    if (std::string kind; words >> kind && !kind.starts_with('#')) {
      if (const std::string problem = parse_suppression(words, kind, rules.emplace_back());
          !problem.empty()) {
        throw error(PTXRT_ERROR_USAGE, fmt::format("{}:{}: {}", file.string(), number, problem));
      }
    }
  }
  return rules;
}

} // namespace ptxrt
