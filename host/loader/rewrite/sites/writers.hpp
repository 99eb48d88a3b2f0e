// The writers of devicelib/src/call_sites/ as PTX, which the loader carries inside itself.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// They are parsed on the first call.
const ptx::outline &embedded_site_writers();

} // namespace ptxrt::loader
