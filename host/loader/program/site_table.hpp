// Writes and reads a module's table of call sites, which <ptxrt/detail/abi/sites.hpp> lays out. A
// description is three words, the kind and the two lines, and then the text, the file and the
// function, each with a terminator.
#pragma once

#include "loader/support/source_location.hpp"

#include <optional>
#include <ptxrt/detail/abi/sites.hpp>
#include <span>
#include <vector>

namespace ptxrt::loader {

enum class site_kind : uint8_t {
  print,
  print_without_arguments, ///< `packed` is null, so conversions print as they are written.
  general_print,           ///< Its records carry their format.
  assertion
};

struct call_site {
  site_kind kind = site_kind::print;
  std::string text; ///< The format, or an assert's expression.
  /// From the line tables for a printf, and from its arguments for an assert.
  source_location where;
  std::string function;  ///< Of an assert.
  uint32_t ptx_line = 0; ///< Of the call.

  auto operator<=>(const call_site &) const = default;
};

/// In bytes, from the table's start. The descriptions follow the last entry.
constexpr uint32_t offset_of_entry(size_t index) {
  return sizeof(abi::site_table_header) + index * sizeof(uint32_t);
}

/// The entries are zero.
std::string write_site_table(std::span<const call_site> sites);

/// The part of a table that describes its sites. Null if that is damaged.
std::optional<std::vector<call_site>> read_site_descriptions(std::string_view bytes);

} // namespace ptxrt::loader
