#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::ptx {

/// Parses from `.entry` or `.func` to the end of the body, which stays as tokens. `first` is the
/// item's first token, which may be its linkage.
function parse_function(cursor &tokens, const token &first, linkage linked);

} // namespace ptxrt::ptx
