// Maps a line of PTX to its instruction and to its place in the source, for reports.
#pragma once

#include "ptx/line_table.hpp"
#include "ptx/outline.hpp"

#include <mutex>
#include <span>

namespace ptxrt::cpu {

/// It reads the module at its first use. Any thread may use it.
class source_map {
public:
  explicit source_map(const ptx::outline &outline) : outline_(outline) {}

  /// Without its comment, and with single spaces.
  std::string instruction_at(uint32_t line) const;
  /// Where a line came from, and then each place that it was inlined into. It may be empty.
  std::vector<ptx::source_position> positions_at(uint32_t line) const;
  /// The innermost position of a call stack that is not in a library's header, if there is one.
  std::optional<ptx::source_position> own_position(std::span<const uint32_t> lines) const;
  /// The name of the PTX function that holds a line, as the source spells it.
  std::string function_at(uint32_t line) const;

private:
  void read() const;

  const ptx::outline &outline_;
  mutable std::once_flag is_read_;
  mutable std::vector<std::string_view> lines_;
  mutable std::optional<ptx::line_table> table_;
};

/// As `file:line:column`.
std::string describe_position(const ptx::source_position &position);

/// A function without its parameters, or a variable without its function.
std::string demangled_name(std::string_view symbol);

} // namespace ptxrt::cpu
