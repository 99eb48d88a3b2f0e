// Tells which of a module's functions are the runtime's printf and assert, and removes those that
// compiled call sites have made needless.
#pragma once

#include "loader/rewrite/editor.hpp"

#include <map>
#include <ptxrt/detail/abi/sites.hpp>

namespace ptxrt::loader {

enum class runtime_role : uint8_t {
  ring_write, ///< Takes the format, the packed arguments and a `call_mode`.
  print,      ///< Takes the first two, and only passes them on, as `vprintf` does.
  assertion,  ///< Takes the expression, the file, the line and the function.
  internal    ///< Only the others call it.
};

/// Whether `mode` is known, and makes `ptxrt_ring_write` an ordinary printf.
inline bool is_plain_print(std::optional<uint64_t> mode) {
  return mode == static_cast<uint64_t>(abi::call_mode::print) ||
         mode == static_cast<uint64_t>(abi::call_mode::print_without_count);
}

using runtime_roles = std::map<std::string_view, runtime_role>;

/// A standard name counts only if the function does no more than forward to the runtime, since the
/// program may have replaced it.
runtime_roles find_runtime_functions(const ptx::outline &module);

/// Removes the private ones that nothing reaches once the names in `replaced` are gone.
void remove_unused(ptx_editor &editor, const runtime_roles &roles,
                   const std::set<const ptx::token *> &replaced);

/// Replaces the module's stand-in for `ptxrt_ring_write`, if it has one, by the real function.
program with_real_ring_write(program code);

} // namespace ptxrt::loader
