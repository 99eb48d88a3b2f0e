// The real functions under C's names. A long double is a double on the device.
#include "imports.hpp"

#include <math.h>

// NOLINTBEGIN(readability-duplicate-include)
namespace floats {
using real = float;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  extern "C" result name##f parameters { return ptxrt::math::floats::name arguments; }
#include "functions.def"
#undef PTXRT_FUNCTION
} // namespace floats

namespace doubles {
using real = double;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  extern "C" result name parameters { return ptxrt::math::doubles::name arguments; }
#include "functions.def"
#undef PTXRT_FUNCTION
} // namespace doubles

namespace long_doubles {
using real = long double;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  result name##_as_double parameters __asm__("__ptxrt_" #name);                                    \
  extern "C" result name##l parameters { return name##_as_double arguments; }
#include "functions.def"
#undef PTXRT_FUNCTION
} // namespace long_doubles
// NOLINTEND(readability-duplicate-include)
