#include "loader/printf/line_filter.hpp"

#include "loader/support/error.hpp"
#include "ptx/line_table.hpp"
#include "strings.hpp"

#include <algorithm>
#include <ranges>

namespace ptxrt::loader {
namespace {

using line_range = std::pair<uint32_t, uint32_t>;

/// `7` or `7-9`.
std::optional<line_range> to_line_range(std::string_view text) {
  const size_t dash = text.find('-');
  const auto first = to_number<uint32_t>(text.substr(0, dash));
  const auto last =
      dash == std::string_view::npos ? first : to_number<uint32_t>(text.substr(dash + 1));
  return first && last ? std::optional(line_range(*first, *last)) : std::nullopt;
}

/// Removes `:7` or `:7-9` from the end of `text`. Null if it does not end so, or holds nothing
/// else.
std::optional<line_range> take_line_range(std::string_view &text) {
  const size_t colon = text.rfind(':');
  const auto lines = colon == std::string_view::npos || colon == 0
                         ? std::nullopt
                         : to_line_range(text.substr(colon + 1));
  text = lines ? text.substr(0, colon) : text;
  return lines;
}

/// A place that is copied from a message may go on with a column, or with a colon.
std::optional<line_range> take_lines(std::string_view &text) {
  text.remove_suffix(text.ends_with(':') ? 1 : 0);
  const std::optional<line_range> last = take_line_range(text);
  const std::optional<line_range> before = last ? take_line_range(text) : std::nullopt;
  return before ? before : last;
}

} // namespace

line_filter::line_filter(std::string_view text) {
  // A comma that does not follow a line belongs to the file's name.
  size_t start = 0;
  for (size_t end = 0; !text.empty() && end <= text.size(); ++end) {
    if (end != text.size() && text[end] != ',') {
      continue;
    }
    std::string_view item = text.substr(start, end - start);
    const auto alone = places_.empty() ? std::nullopt : to_line_range(item);
    const auto lines = alone ? alone : take_lines(item);
    if (lines && (lines->first == 0 || lines->first > lines->second)) {
      throw error("cannot filter by line '{}': lines count from 1, and a range runs upwards", text);
    }
    if (lines) {
      places_.push_back(
          {alone ? places_.back().file : std::filesystem::path(item).lexically_normal(),
           lines->first, lines->second});
      start = end + 1;
    } else if (end == text.size()) {
      throw error("cannot filter by line '{}': give a file and a line, as in sum.cu:12, "
                  "sum.cu:12-20 or sum.cu:12,30",
                  text);
    }
  }
}

bool line_filter::place::is_in(const std::filesystem::path &other) const {
  const std::string name = other.string();
  std::error_code missing;
  return file == other || name.ends_with('/' + file.string()) ||
         std::filesystem::absolute(file, missing).lexically_normal() == other ||
         std::filesystem::equivalent(file, other, missing);
}

bool line_filter::passes(const source_location &call) {
  bool is_wanted = places_.empty();
  if (is_wanted || call.line == 0) {
    return is_wanted;
  }
  files_seen_.insert(call.file);
  for (place &each : places_) {
    if (each.is_in(call.file)) {
      each.lines_seen.insert(call.line);
      is_wanted |= each.first <= call.line && call.line <= each.last;
    }
  }
  return is_wanted;
}

std::string line_filter::problem_of(const place &wanted) const {
  const auto after = wanted.lines_seen.lower_bound(wanted.first);
  if (after != wanted.lines_seen.end() && *after <= wanted.last) {
    return "";
  }
  if (!wanted.lines_seen.empty()) {
    std::vector<std::string> nearest;
    if (after != wanted.lines_seen.begin()) {
      nearest.push_back(std::to_string(*std::prev(after)));
    }
    if (after != wanted.lines_seen.end()) {
      nearest.push_back(std::to_string(*after));
    }
    return fmt::format("no printf starts there, or the compiler has removed it; the nearest {} {}",
                       nearest.size() == 1 ? "is on line" : "are on lines", join(nearest, " and "));
  }
  if (!obstacles_.empty()) {
    return *obstacles_.begin();
  }
  if (files_seen_.empty()) {
    return "the code that was loaded has no printf";
  }
  constexpr size_t max_files_shown = 8;
  return fmt::format(
      "the code that was loaded has no printf in that file, only in {}{}",
      join(files_seen_ | std::views::take(max_files_shown), ", ", ptx::shortened_path),
      files_seen_.size() > max_files_shown ? " and others" : "");
}

std::vector<std::string> line_filter::problems() const {
  std::vector<std::string> all;
  for (const place &each : places_) {
    const std::string problem = problem_of(each);
    const std::string to_last = each.last == each.first ? "" : fmt::format("-{}", each.last);
    all.push_back(problem.empty() ? ""
                                  : fmt::format("cannot filter by line '{}:{}{}': {}",
                                                each.file.string(), each.first, to_last, problem));
  }
  return all;
}

} // namespace ptxrt::loader
