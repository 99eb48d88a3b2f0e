// Constant expressions: C's operators on 64-bit integers and doubles, as ptxas evaluates them.
#pragma once

#include "cpu/ptx/body.hpp"

namespace ptxrt::ptx {

/// Whether a constant comes next, and not a name or a negated predicate.
bool at_constant(const cursor &tokens);

operand parse_constant(cursor &tokens);
/// Parses a constant that must be an integer.
uint64_t parse_integer(cursor &tokens);
/// Parses `+8`, `+-8` or `+2*4`, if one comes next. PTX has no `-8` here.
uint64_t parse_offset(cursor &tokens);

} // namespace ptxrt::ptx
