// Makes a module use variables that another module owns. All devices of a program share one copy of
// a `__managed__` variable, although each loads the module that defines it.
#pragma once

#include "loader/program/program.hpp"

#include <map>

namespace ptxrt::loader {

/// Points each instruction that names one of these global variables at the address instead.
program relocate_variables(const program &code,
                           const std::map<std::string_view, uint64_t> &addresses);

} // namespace ptxrt::loader
