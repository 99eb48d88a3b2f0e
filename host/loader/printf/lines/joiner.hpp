// Joins each thread's printf calls into whole lines, and passes them on without their newline. A
// line has the place of the call that started it.
#pragma once

#include "loader/printf/lines/origin.hpp"

#include <functional>
#include <map>

namespace ptxrt::loader {

class line_joiner {
public:
  using line_sink = std::function<void(const origin &, std::string_view)>;

  explicit line_joiner(line_sink next) : next_(std::move(next)) {}

  void add(const origin &from, std::string_view text) {
    // Most calls are one whole line.
    if (unfinished_.empty() && text.ends_with('\n') && text.find('\n') == text.size() - 1) {
      next_(from, text.substr(0, text.size() - 1));
    } else {
      split(from, text);
    }
  }

  /// Passes on a thread's unfinished line, if it has one.
  void end_line(const origin &from) {
    if (const auto line = unfinished_.extract(from)) {
      size_ -= line.mapped().size() + bytes_per_unfinished_line;
      next_(line.key(), line.mapped());
    }
  }

  void end_all_lines() {
    while (!unfinished_.empty()) {
      end_line(unfinished_.begin()->first);
    }
  }

  /// The memory that unfinished lines take.
  size_t size() const { return size_; }

private:
  static constexpr size_t bytes_per_unfinished_line = 128;

  [[gnu::noinline]] void split(const origin &from, std::string_view text) {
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

  line_sink next_;
  std::map<origin, std::string> unfinished_;
  size_t size_ = 0;
};

} // namespace ptxrt::loader
