// The bodies of the helpers for scalar integers of more than 64 bits.
#pragma once

#include "toolchain/ir/helper.hpp"

namespace ptxrt::toolchain::ir {

helper::values write_udiv(helper &out);
helper::values write_sdiv(helper &out);
/// urem and srem.
helper::values write_remainder(helper &out);
helper::values write_smul_with_overflow(helper &out);
/// sdiv.fix, udiv.fix and their saturating forms, of any width. They divide in twice that width.
helper::values write_fixed_point_division(helper &out);

} // namespace ptxrt::toolchain::ir
