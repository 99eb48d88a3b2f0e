// How the toolchain tells `--find-nan` which calls are of a maths library.
#pragma once

#include <string_view>

namespace ptxrt::ptx {

/// Starts the name of a function whose result and up to three parameters are all floats, or all
/// doubles. The CPU device takes a call of it for one operation, and ignores the NaNs within.
inline constexpr std::string_view maths_wrapper_prefix = "__cpu_maths_";

} // namespace ptxrt::ptx
