// Symbol resolution for link.hpp: which definition each name of each input refers to.
#pragma once

#include "ptx/link.hpp"

namespace ptxrt::ptx {

/// What must change in an input's text.
struct link_changes {
  name_set clashing;                          ///< Internal names that another input has too.
  std::vector<std::string_view> overridden;   ///< The names of definitions that another overrides.
  std::vector<const function *> unreferenced; ///< Undefined, and unused by live code.
};

/// Returns the changes for each input. Throws `link_error`.
std::vector<link_changes> resolve_symbols(std::span<const link_input> inputs,
                                          const provided_functions &is_provided);

/// `extern __shared__` with an open size is the launch's dynamic memory, which nothing defines.
inline bool is_dynamic_shared(const declaration &item) {
  return item.is_extern && item.where == space::shared && item.count == 0;
}

} // namespace ptxrt::ptx
