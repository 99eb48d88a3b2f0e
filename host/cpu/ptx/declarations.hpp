// Semantic checks of declarations, by the rules of ptxas. These throw `ptx::error`.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::ptx {

/// Whether a variable lasts as long as its module, even if a function declares it.
inline bool is_static(const declaration &item) {
  return item.where == space::global || item.where == space::constant;
}

/// Whether the last parameter is an array whose size each call chooses.
inline bool is_variadic(const std::vector<declaration> &parameters) {
  return !parameters.empty() && parameters.back().count == 0;
}

/// The distance between the variables of a numbered set, such as `x<3>`.
inline uint64_t stride_of(const declaration &item) { return align_up(item.size(), item.alignment); }
/// A numbered set as one array that holds its variables, and any other variable as it is.
declaration with_whole_set(declaration item);

/// Checks a module's variables and aliases, and the parameters and directives of its functions.
void check_declarations(const outline &module);
/// Throws `ptx::unsupported` for a variadic function, or one that asks for clusters of several
/// blocks.
void require_supported_head(const function &item);
/// Whether a kernel's directives make every launch of it one with clusters.
bool has_explicit_cluster(const function &item);
/// Checks a variable that is declared in the body of a function.
void check_inner_variable(const declaration &item);

/// ptxas reads a module once, from the top, and so knows a name only after its declaration.
/// Throws if the module declares `name`, but not before `place`, which is a part of its source.
void require_declared_before(const outline &module, std::string_view name, std::string_view place,
                             uint32_t line);

/// `use` is a part of the module's source.
inline void require_declared(const outline &module, std::string_view use, uint32_t line) {
  require_declared_before(module, use, use, line);
}

} // namespace ptxrt::ptx
