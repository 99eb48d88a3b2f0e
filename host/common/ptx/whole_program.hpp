// Links the units of a program into PTX that NVIDIA's compiler takes as one module.
//
// The image of link.hpp is not yet that: ptxas refuses an `.extern` function that the module also
// defines, a declaration after the definition, and the debug sections of several units.
#pragma once

#include "ptx/link.hpp"

namespace ptxrt::ptx {

/// Takes at least one input. Functions that no input defines stay `.extern`. Line tables are kept,
/// and other debug information is dropped. Throws `link_error` or `error`.
std::string link_whole_program(std::vector<link_input> inputs);

} // namespace ptxrt::ptx
