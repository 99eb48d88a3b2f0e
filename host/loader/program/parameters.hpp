// Checks a launch's arguments against a kernel's parameters, as far as PTX records their types.
#pragma once

#include "ptx/declaration.hpp"

#include <ptxrt/host/launch_shape.hpp>

namespace ptxrt::loader {

using ptxrt::detail::argument_kind;

bool fits(const ptx::declaration &target, argument_kind given, size_t size);

/// For example, "a float of 8 bytes".
std::string describe(argument_kind given, size_t size);
/// For example, "u32", "pointer" or "24 bytes".
std::string describe(const ptx::declaration &item);
std::string describe(const std::vector<ptx::declaration> &parameters);

} // namespace ptxrt::loader
