// The instrumentation that `--check` adds to instructions. Without it, these emit nothing.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/lower/core/instruction.hpp"
#include "cpu/lower/passes/shadow.hpp"

namespace ptxrt::cpu::lower {

/// Returns `operand`, and emits a report for when a bit of it is uninitialised.
value require_initialised(instruction_lowering &op, value operand, instrumentation::use what);

/// For a value that decides where the thread goes next.
inline value initialised_condition(instruction_lowering &op, value choice) {
  return require_initialised(op, choice, instrumentation::use::branch);
}
inline value initialised_address(instruction_lowering &op, value part) {
  return require_initialised(op, part, instrumentation::use::address);
}

/// Emits a report for when `condition` holds.
void flag_hazard(instruction_lowering &op, value condition, instrumentation::hazard what);

/// Under `--find-nan`, emits a report for when only `result`, of these host floats, is a NaN.
void instrument_nan(instruction_lowering &op, llvm::ArrayRef<value> operands, value result);

/// Calls `emit_call`. Under `--find-nan`, a callee of ptx/maths_wrappers.hpp is one operation.
void instrument_maths_call(instruction_lowering &op, std::string_view callee,
                           const frame_layout &layout, value frame,
                           llvm::function_ref<void()> emit_call);

/// Emits the reports of `instrument_nan` that have waited for this `selp`.
void instrument_select(instruction_lowering &op, value result);

void instrument_return(instruction_lowering &op);

/// If the instruction is an allocator's annotation, passes it on to the checker.
void instrument_annotation(instruction_lowering &op);

} // namespace ptxrt::cpu::lower
