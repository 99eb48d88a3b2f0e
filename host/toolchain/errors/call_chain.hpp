// Finds how a kernel reaches something, so that an error can name the callers and their lines.
#pragma once

#include "loader/program/names.hpp"
#include "loader/support/source_location.hpp"

#include <functional>

namespace ptxrt::toolchain {

struct call_frame {
  std::string function; ///< Or a variable, whose initialiser holds an address.
  loader::source_location where;
};

/// The innermost frame comes first. Empty if nothing was found.
using call_chain = std::vector<call_frame>;

using line_test = std::function<bool(std::string_view line)>;

/// Whether a line of IR uses this global.
line_test mentions(std::string name);

/// To the nearest line of IR that `is_wanted`, from the `roots` or else from any function. Without
/// debug information, the lines are those of the text, if `file` is an .ll file.
call_chain find_in_ir(std::string_view text, const std::string &file,
                      const std::vector<std::string> &roots, const line_test &is_wanted);

/// Likewise, to the nearest use of `name` in PTX. It lacks the functions that were inlined.
call_chain find_in_ptx(const ptx::outline &outline, const std::string &text_file,
                       const std::vector<std::string> &roots, std::string_view name);

/// Each frame on a new, indented line.
std::string to_text(const call_chain &chain, const loader::symbol_names &names);

} // namespace ptxrt::toolchain
