// What `--check` adds to the code of any instruction. Otherwise these do nothing.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/lower/core/instruction.hpp"
#include "cpu/lower/passes/shadow.hpp"

namespace ptxrt::cpu::lower {

/// Returns `operand`, and fails the check if a bit of it is unwritten.
value require_initialised(instruction_lowering &op, value operand, instrumentation::use what);

/// Returns `choice`, which decides where the thread goes next.
inline value initialised_condition(instruction_lowering &op, value choice) {
  return require_initialised(op, choice, instrumentation::use::branch);
}
inline value initialised_address(instruction_lowering &op, value part) {
  return require_initialised(op, part, instrumentation::use::address);
}

void instrument_return(instruction_lowering &op);

/// Passes on what a program says about its memory, if the instruction is such an annotation.
void instrument_annotation(instruction_lowering &op);

} // namespace ptxrt::cpu::lower
