#include "ptx/line_table.hpp"

#include "strings.hpp"

#include <algorithm>
#include <filesystem>

namespace ptxrt::ptx {
namespace {

/// Zero if there is none.
uint32_t take_number(cursor &tokens) {
  return tokens.at(token_kind::number) ? to_number<uint32_t>(tokens.next().text).value_or(0) : 0;
}

std::array<uint32_t, 3> take_position(cursor &tokens) {
  return {take_number(tokens), take_number(tokens), take_number(tokens)};
}

/// Compilers write the bytes of an accent in octal.
std::string unquoted(std::string_view string) {
  std::string plain;
  for (size_t at = 1; at + 1 < string.size(); ++at) {
    const bool is_escape = string[at] == '\\';
    at += is_escape ? 1 : 0;
    const auto letter = is_escape ? to_number<uint8_t>(string.substr(at, 3), 8) : std::nullopt;
    plain += letter ? static_cast<char>(*letter) : string[at];
    at += letter ? 2 : 0;
  }
  return plain;
}

/// A name, or a folder and then a name.
std::string take_path(cursor &tokens) {
  std::filesystem::path path;
  while (tokens.at(token_kind::string)) {
    path /= unquoted(tokens.next().text);
  }
  return path;
}

std::string normal_path(const std::filesystem::path &path) { return path.lexically_normal(); }

/// Removes `:NUMBER` from the end of `place`. Null if it does not end so.
std::optional<uint32_t> take_last_number(std::string_view &place) {
  const size_t colon = place.rfind(':');
  const auto number =
      colon == std::string_view::npos ? std::nullopt : to_number<uint32_t>(place.substr(colon + 1));
  place = number ? place.substr(0, colon) : place;
  return number;
}

} // namespace

line_table::line_table(std::string_view source, token_span all) {
  std::map<position, size_t> latest;
  for (cursor tokens(all); !tokens.at(token_kind::end);) {
    const token &word = tokens.next();
    if (word.text == ".file" && tokens.at(token_kind::number)) {
      const uint32_t number = take_number(tokens);
      files_[number] = take_path(tokens);
    } else if (word.text == ".entry" || word.text == ".func") {
      entries_.push_back({word.line});
    } else if (word.text == ".loc") {
      latest[entries_.back().at] = entries_.size() - 1;
      entries_.push_back({.ptx_line = word.line,
                          .at = take_position(tokens),
                          .rest = source.substr(word.text.data() - source.data())});
    } else if (word.text == "inlined_at" && word.line == entries_.back().ptx_line) {
      entries_.back().inlined_at = take_position(tokens);
      entries_.back().outer = latest[entries_.back().inlined_at];
    }
  }
}

void line_table::add(std::vector<source_position> &positions, const position &at) const {
  const auto [number, line, column] = at;
  if (const auto file = files_.find(number); file != files_.end() && line != 0) {
    positions.push_back({normal_path(file->second), line, column});
  }
}

source_position line_table::from_comment(std::string_view place) const {
  // A column of zero is left out.
  const uint32_t last = take_last_number(place).value_or(0);
  const std::optional<uint32_t> before = take_last_number(place);
  // A comment may lack the folder, and has `?` for each byte past ASCII. The files have both.
  const auto is_same = [](char written, char real) {
    return written == real || (written == '?' && static_cast<uint8_t>(real) >= 0x80);
  };
  std::string_view best;
  for (const auto &[number, file] : files_) {
    const size_t start = file.size() - std::min(place.size(), file.size());
    if ((start == 0 || file[start - 1] == '/') && (best.empty() || file.size() < best.size()) &&
        std::ranges::equal(place, std::string_view(file).substr(start), is_same)) {
      best = file;
    }
  }
  return {normal_path(best.empty() ? place : best), before.value_or(last), before ? last : 0};
}

std::vector<source_position> line_table::positions_at(uint32_t ptx_line) const {
  const entry &innermost = std::ranges::upper_bound(entries_, ptx_line, {}, &entry::ptx_line)[-1];
  std::vector<source_position> positions;
  add(positions, innermost.at);
  for (const entry *each = &innermost; each->inlined_at != position();
       each = &entries_[each->outer]) {
    add(positions, each->inlined_at);
  }
  if (innermost.inlined_at != position()) {
    return positions;
  }
  // LLVM tells of inlining only in a comment: `// a.h:1:2 @[ b.cu:3:4 @[ b.cu:5:6 ] ]`.
  constexpr std::string_view mark = " @[ ";
  std::string_view comment = innermost.rest.substr(0, innermost.rest.find('\n'));
  comment = comment.substr(0, comment.find_last_not_of(" ]\r") + 1);
  for (size_t at = comment.find(mark); at != std::string_view::npos;) {
    comment.remove_prefix(at + mark.size());
    at = comment.find(mark);
    if (source_position outer = from_comment(comment.substr(0, at)); outer.line != 0) {
      positions.push_back(std::move(outer));
    }
  }
  return positions;
}

std::string shortened_path(const std::string &file) {
  std::error_code ignored;
  const std::filesystem::path path = file;
  // A compiler may have reached the working directory through a symbolic link.
  for (const std::filesystem::path &each :
       {path, std::filesystem::canonical(path.parent_path(), ignored) / path.filename()}) {
    const auto near = each.lexically_relative(std::filesystem::current_path(ignored));
    if (!near.empty() && *near.begin() != "..") {
      return near;
    }
  }
  return file;
}

} // namespace ptxrt::ptx
