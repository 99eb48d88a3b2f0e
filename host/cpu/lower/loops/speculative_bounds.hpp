// Most global addresses are a parameter or a variable plus an offset. The bounds of that allocation
// are the same for every thread, and a check against them is one comparison.
#pragma once

#include "cpu/lower/passes/bounds_check.hpp"

namespace ptxrt::cpu::lower::loops {

/// Tries an access against the allocation that its address seems to come from, and returns null if
/// there is none. The guess may be wrong, so `is_bad` means only that the exact check must decide.
/// `sample` is the state of some launch, and `block` that of the running one.
std::optional<checked_access> check_speculatively(builder &ir, value block,
                                                  const block_state &sample, value address,
                                                  access what);

} // namespace ptxrt::cpu::lower::loops
