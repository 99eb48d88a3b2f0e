// Finds kernels and variables by the names that users know.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// The C++ library's, unless a program puts a better one here before it starts any thread.
extern std::string (*demangle)(std::string_view symbol);

/// Demangled, without a kernel's `void`.
std::string full_name(std::string_view symbol);
/// Without the parameter list too.
std::string short_name(std::string_view symbol);

/// Those that `name` may mean.
std::vector<const ptx::function *> match_kernels(const program &code, std::string_view name);

/// Throws, listing the candidates, unless exactly one matches.
const ptx::function &named_kernel(const program &code, std::string_view name);
/// The same for `--kernel`, where an empty name means the only kernel.
const ptx::function &select_kernel(const program &code, std::string_view name);
const ptx::declaration &select_variable(const program &code, std::string_view name);

/// The global and constant variables that a user declared.
std::vector<const ptx::declaration *> user_variables(const program &code);

} // namespace ptxrt::loader
