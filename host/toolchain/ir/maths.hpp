// The bodies of the helpers for floating-point arithmetic. Their operands are scalars, and unless a
// comment says otherwise, float or double.
#pragma once

#include "toolchain/ir/helper.hpp"

namespace ptxrt::toolchain::ir {

/// Calls the C function of the operation's name, in libdevice or in ptxrt.bc.
helper::values write_library_call(helper &out);
/// What the device has an instruction for, in half and bfloat too if it rounds to nearest.
helper::values write_basic_operation(helper &out);
/// The device's fast sine and cosine.
helper::values write_approximation(helper &out);

helper::values write_ldexp(helper &out);
helper::values write_frexp(helper &out);
helper::values write_modf(helper &out);
helper::values write_sincos(helper &out);
helper::values write_sincospi(helper &out);
helper::values write_powi(helper &out);
/// lround, llround, lrint and llrint.
helper::values write_rounding_to_integer(helper &out);
/// minimum, maximum, minimumnum and maximumnum.
helper::values write_extremum(helper &out);
/// vector.reduce.fminimum and fmaximum, of a vector of any type.
helper::values write_reduction(helper &out);
helper::values write_canonicalize(helper &out);

/// Sends the module's calls of C's maths functions to libdevice.
void redirect_to_libdevice(module &code);

} // namespace ptxrt::toolchain::ir
