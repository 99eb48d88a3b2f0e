// Joins each thread's printf calls into whole lines, and passes them on without their newline.
#pragma once

#include "loader/printf/lines/origin.hpp"

#include <functional>
#include <map>

namespace ptxrt::loader {

class line_joiner {
public:
  using line_sink = std::function<void(const origin &, std::string_view)>;

  explicit line_joiner(line_sink next) : next_(std::move(next)) {}

  void add(const origin &from, std::string_view text);
  /// Passes on a thread's unfinished line, if it has one.
  void end_line(const origin &from);
  void end_all_lines();

  /// The memory that unfinished lines take.
  size_t size() const { return size_; }

private:
  line_sink next_;
  std::map<origin, std::string> unfinished_;
  size_t size_ = 0;
};

} // namespace ptxrt::loader
