// What `--check` adds to the code of any instruction. Otherwise these do nothing.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/lower/core/instruction.hpp"
#include "cpu/lower/passes/shadow.hpp"

namespace ptxrt::cpu::lower {

/// Returns `operand`, and fails the check if a bit of it is unwritten.
value require_written(step &s, value operand, watch::use what);

/// Returns `choice`, which decides where the thread goes next.
inline value decide_by(step &s, value choice) {
  return require_written(s, choice, watch::use::branch);
}
inline value address_by(step &s, value part) {
  return require_written(s, part, watch::use::address);
}

void note_return(step &s);

/// Passes on what a program says about its memory, if the instruction is such an annotation.
void note_annotation(step &s);

} // namespace ptxrt::cpu::lower
