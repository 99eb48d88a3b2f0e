// The device library as PTX, which the loader carries inside itself.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// The ptxrt.ptx of this build. It is parsed on the first call.
const ptx::outline &embedded_library();

} // namespace ptxrt::loader
