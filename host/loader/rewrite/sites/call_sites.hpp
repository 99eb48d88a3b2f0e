// Compiles a module's printf and assert calls, so that a record names its call site and need not
// carry a format. It works on PTX that has ptxrt's runtime, and so serves every compiler.
//
//   runtime_functions.hpp   says which functions are the runtime's
//   function_body.hpp       finds their calls, and traces the arguments
//   literals.hpp            reads the formats that are constant
//   argument_plan.hpp       says what to copy for such a format
//
// A call with a literal format then gets one of the small writers of devicelib/src/call_sites/,
// usually inline (writers.hpp).
// Any other printf keeps the general record, and gains a site for its file and line. The table of
// sites (program/site_table.hpp) is appended to the variable `ptxrt_state`.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// Null if there is nothing to compile, as when the sites are compiled already.
std::optional<program> compile_call_sites(const program &code);

/// The same, for a caller that needs only the result.
inline program with_compiled_sites(program code) {
  return compile_call_sites(code).value_or(std::move(code));
}

} // namespace ptxrt::loader
