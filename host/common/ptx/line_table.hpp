// Maps a line of PTX to the source that it came from, by the `.file` and `.loc` directives.
#pragma once

#include "ptx/lexer.hpp"

#include <array>
#include <map>

namespace ptxrt::ptx {

struct source_position {
  std::string file; ///< As the compiler wrote it, but without `.` and `..`.
  uint32_t line = 0;
  uint32_t column = 0;
};

class line_table {
public:
  /// `all` holds the tokens of `source`, which must outlive the table.
  line_table(std::string_view source, token_span all);

  bool is_empty() const { return files_.empty(); }

  /// Where a line of PTX came from, followed by each place that it was inlined into. Empty without
  /// line information. Line zero, which marks code that belongs to no one line, is left out.
  std::vector<source_position> positions_at(uint32_t ptx_line) const;

private:
  using position = std::array<uint32_t, 3>; ///< The file's number, the line and the column.

  /// A `.loc`, or the start of a function, where the last `.loc` stops holding.
  struct entry {
    uint32_t ptx_line = 0;
    position at = {};
    position inlined_at = {};
    size_t outer = 0;      ///< The earlier entry for `inlined_at`, or zero.
    std::string_view rest; ///< The source from the directive on, for its comment.
  };

  void add(std::vector<source_position> &positions, const position &at) const;
  source_position from_comment(std::string_view place) const;

  std::map<uint32_t, std::string> files_;
  std::vector<entry> entries_ = {{}};
};

/// A path for the user to read: relative to the working directory, if it lies below that.
std::string shortened_path(const std::string &file);

} // namespace ptxrt::ptx
