// Finds the line that a user would name as the place of a call.
#pragma once

#include "loader/support/source_location.hpp"
#include "ptx/line_table.hpp"

namespace ptxrt::loader {

/// The innermost place, so that it does not depend on what was inlined. But ptxrt's own headers are
/// passed over: `ptxrt::print` lies where it is called. With no line table, it is the line of the
/// PTX, with no file.
inline source_location location_of_call(const ptx::line_table &lines, uint32_t ptx_line) {
  if (lines.is_empty()) {
    return {"", ptx_line};
  }
  for (ptx::source_position &each : lines.positions_at(ptx_line)) {
    if (each.file.find("include/ptxrt/") == std::string::npos) {
      return {std::move(each.file), each.line};
    }
  }
  return {};
}

} // namespace ptxrt::loader
