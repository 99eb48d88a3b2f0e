// What functions.cpp exports, as overloads for the units that are optimised apart from it.
#pragma once

namespace ptxrt::math {

namespace floats {
using real = float;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  result name parameters __asm__("__ptxrt_" #name "f");
#include "functions.def"
#undef PTXRT_FUNCTION
} // namespace floats

namespace doubles {
using real = double;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  result name parameters __asm__("__ptxrt_" #name);
#include "functions.def" // NOLINT(readability-duplicate-include)
#undef PTXRT_FUNCTION
} // namespace doubles

#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  using doubles::name;                                                                             \
  using floats::name;
#include "functions.def" // NOLINT(readability-duplicate-include)
#undef PTXRT_FUNCTION

} // namespace ptxrt::math
