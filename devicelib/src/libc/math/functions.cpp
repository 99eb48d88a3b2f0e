// Exports each real function as __ptxrt_NAME. The prelude and lowered intrinsics call these names,
// because a program may have its own sinf, which may even call ours.
#include "divide.hpp"
#include "special.hpp"

namespace floats {
using real = float;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  extern "C" result __ptxrt_##name##f parameters { return ptxrt::math::name arguments; }
#include "functions.def"
#undef PTXRT_FUNCTION
} // namespace floats

namespace doubles {
using real = double;
#define PTXRT_FUNCTION(result, name, parameters, arguments)                                        \
  extern "C" result __ptxrt_##name parameters { return ptxrt::math::name arguments; }
#include "functions.def" // NOLINT(readability-duplicate-include)
#undef PTXRT_FUNCTION
} // namespace doubles
