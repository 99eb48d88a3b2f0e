// The bodies of the helpers that convert a scalar, in any direction of rounding. They use no
// instruction on bfloat but `bitcast`, since LLVM 16 has no other.
#pragma once

#include "toolchain/ir/helper.hpp"

namespace ptxrt::toolchain::ir {

helper::values write_fpext(helper &out);
helper::values write_fptrunc(helper &out);
/// sitofp and uitofp, from any width.
helper::values write_integer_to_float(helper &out);
/// fptosi, fptoui and their saturating forms, from float or double to any width.
helper::values write_float_to_integer(helper &out);

} // namespace ptxrt::toolchain::ir
