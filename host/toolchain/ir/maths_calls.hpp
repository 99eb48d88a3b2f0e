// Keeps each call of a maths function whole, for `--find-nan`. Such a function makes NaNs that it
// discards, as `expf` does for minus infinity, and returns others as constants.
#pragma once

#include <string>

namespace ptxrt::toolchain::ir {

/// Takes lowered IR, and sends those calls through the functions of ptx/maths_wrappers.hpp.
std::string with_whole_maths_calls(std::string_view text);

} // namespace ptxrt::toolchain::ir
