// The `collapse` option: keeps each distinct line of a launch once, in order of first appearance.
#pragma once

#include "loader/printf/lines/writer.hpp"

#include <deque>
#include <unordered_map>

namespace ptxrt::loader {

class line_collapser {
public:
  void add(const origin &from, std::string_view text) {
    auto found = index_.find({from.launch.grid_id, text});
    if (found == index_.end()) {
      distinct_line &line = lines_.emplace_back(distinct_line{from.launch, std::string(text)});
      found = index_.emplace(key{from.launch.grid_id, line.text}, &line).first;
      size_ += bytes_per_line + text.size();
    }
    distinct_line &line = *found->second;
    ++line.count;
    size_ -= line.threads.size_in_bytes();
    line.threads.add(from);
    size_ += line.threads.size_in_bytes();
  }

  /// Writes all lines, and forgets them.
  void flush_to(line_writer &next) {
    index_.clear();
    for (; !lines_.empty(); lines_.pop_front()) {
      distinct_line &line = lines_.front();
      next.write_collapsed(line.launch, line.count, line.threads.boxes(line.launch), line.text);
    }
    size_ = 0;
  }

  size_t size() const { return size_; }

private:
  struct distinct_line {
    launch_identity launch;
    std::string text;
    uint64_t count = 0;
    thread_set threads;
  };

  using key = std::pair<uint32_t, std::string_view>;
  struct hash {
    size_t operator()(const key &line) const {
      return std::hash<std::string_view>()(line.second) + line.first;
    }
  };

  static constexpr size_t bytes_per_line = sizeof(distinct_line) + 96;

  std::deque<distinct_line> lines_;
  std::unordered_map<key, distinct_line *, hash> index_;
  size_t size_ = 0;
};

} // namespace ptxrt::loader
