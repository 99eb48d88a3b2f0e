// Demangles symbols, and finds kernels and variables by their C++ names.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// libstdc++'s demangler. It returns a symbol that it cannot demangle unchanged.
std::string standard_demangle(std::string_view symbol);

/// The caller chooses the demangler, because the ptxrt program has LLVM's and libptxrt must not.
struct symbol_names {
  std::string (*demangle)(std::string_view symbol) = standard_demangle;

  /// Demangled, without a kernel's `void`.
  std::string full_name(std::string_view symbol) const;
  /// Also without the parameter list.
  std::string short_name(std::string_view symbol) const;

  /// The kernels that `name` may mean.
  std::vector<const ptx::function *> match_kernels(const program &code,
                                                   std::string_view name) const;
  /// These throw, listing the candidates, unless exactly one matches.
  const ptx::function &select_kernel(const program &code, std::string_view name) const;
  const ptx::declaration &select_variable(const program &code, std::string_view name) const;

  /// The full names of functions or variables, each on a new, indented line.
  template <class Item> std::string list(const std::vector<const Item *> &items) const {
    std::string text;
    for (const Item *item : items) {
      text.append("\n  ").append(full_name(item->name));
    }
    return text;
  }
};

/// The global and constant variables that the user declared, and no compiler generated.
std::vector<const ptx::declaration *> user_variables(const program &code);

} // namespace ptxrt::loader
