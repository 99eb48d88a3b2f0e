#include "loader/printf/lines/joiner.hpp"

namespace ptxrt::loader {
namespace {

constexpr size_t bytes_per_unfinished_line = 128;

} // namespace

void line_joiner::add(const origin &from, std::string_view text) {
  const auto keep = [&](std::string_view part) {
    const auto [place, is_new] = unfinished_.try_emplace(from);
    place->second.append(part);
    size_ += part.size() + (is_new ? bytes_per_unfinished_line : 0);
  };
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    if (unfinished_.contains(from)) {
      keep(text.substr(0, end));
      end_line(from);
    } else {
      next_(from, text.substr(0, end));
    }
    text.remove_prefix(end + 1);
  }
  if (!text.empty()) {
    keep(text);
  }
}

void line_joiner::end_line(const origin &from) {
  if (const auto line = unfinished_.extract(from)) {
    size_ -= line.mapped().size() + bytes_per_unfinished_line;
    next_(line.key(), line.mapped());
  }
}

void line_joiner::end_all_lines() {
  while (!unfinished_.empty()) {
    end_line(unfinished_.begin()->first);
  }
}

} // namespace ptxrt::loader
