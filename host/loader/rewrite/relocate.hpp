// Points a whole program's code at other variables than those that it names.
#pragma once

#include "loader/program/program.hpp"

#include <map>

namespace ptxrt::loader {

/// Points each instruction that names one of these global variables at the address instead. So all
/// devices share one copy of a `__managed__` variable, although each loads the module that has it.
program relocate_variables(const program &code,
                           const std::map<std::string_view, uint64_t> &addresses);

/// Whether this is `ptxrt_state`, or the name that nvcc or clang gives to a relocatable unit's
/// copy.
bool is_state_variable(std::string_view name);

/// Each relocatable unit that includes <ptxrt/cuda.hpp> has a state of its own. This leaves one,
/// under the name by which the loader finds it.
program with_one_state(program code);

} // namespace ptxrt::loader
