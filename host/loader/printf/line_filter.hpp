// The `only_line` option: chooses printf calls by their place in the source, and explains a place
// that chooses none.
#pragma once

#include "loader/support/source_location.hpp"

#include <filesystem>
#include <set>
#include <vector>

namespace ptxrt::loader {

class line_filter {
public:
  /// `text` is a list such as `a.cu:3,7-9,b.h:12`, or is empty and passes every call. Throws if it
  /// is malformed.
  explicit line_filter(std::string_view text);

  /// Also remembers the call, for `problems`.
  bool passes(const source_location &call);
  /// Remembers why a module's calls have no places in the source. Returns false if that is known.
  bool add_obstacle(const std::string &reason) { return obstacles_.insert(reason).second; }

  /// For each place, in the option's order: why no call so far is there, or nothing if one is.
  std::vector<std::string> problems() const;

private:
  struct place {
    std::filesystem::path file;
    uint32_t first = 0;
    uint32_t last = 0;
    std::set<uint32_t> lines_seen; ///< Of the calls in that file.

    bool is_in(const std::filesystem::path &other) const;
  };

  std::string problem_of(const place &wanted) const;

  std::vector<place> places_;
  std::set<std::string> files_seen_;
  std::set<std::string> obstacles_;
};

} // namespace ptxrt::loader
