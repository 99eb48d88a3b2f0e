#include "cpu/lower/core/instrumentation.hpp"

namespace ptxrt::cpu::lower {

value require_initialised(instruction_lowering &op, value operand, instrumentation::use what) {
  if (op.module.mode.check && !llvm::isa<llvm::Constant>(operand)) {
    op.ir.if_then(op.ir.CreateIsNotNull(get_shadow(op.ir, operand)), [&] {
      op.ir.call_cold(instrumentation::use_uninitialised, op.function.thread, what, op.line());
    });
  }
  return operand;
}

void flag_hazard(instruction_lowering &op, value condition, instrumentation::hazard what) {
  if (op.module.mode.check && condition != op.ir.getFalse()) {
    op.ir.if_then(condition,
                  [&] { op.call_service(instrumentation::meet_hazard, what, op.line()); });
  }
}

void instrument_nan(instruction_lowering &op, llvm::ArrayRef<value> operands, value result) {
  if (!op.module.mode.finds_nan) {
    return;
  }
  builder &ir = op.ir;
  value is_new = ir.CreateFCmpUNO(result, result);
  for (const value each : operands) {
    is_new = ir.CreateAnd(is_new, ir.CreateFCmpORD(each, each));
  }
  ir.if_then(is_new, [&] {
    const auto wide = [&](size_t index) {
      return ir.CreateFPCast(operands[std::min(index, operands.size() - 1)], ir.getDoubleTy());
    };
    ir.call_cold(instrumentation::make_nan, op.function.thread, op.line(), op.type.lane().width,
                 operands.size(), wide(0), wide(1), wide(2));
  });
}

void instrument_return(instruction_lowering &op) {
  if (op.module.mode.check) {
    op.call_service(instrumentation::end_call, op.line());
  }
}

/// An annotation is an `add.u64` to a register with a reserved name. Nothing reads that, so a GPU's
/// assembler drops the instruction.
void instrument_annotation(instruction_lowering &op) {
  constexpr auto names = std::to_array<std::string_view>(
      {"__cpu_heap", "__cpu_allocated", "__cpu_freed", "__cpu_copying"});
  if (!op.module.mode.check || op.type != ptx::u64 || op.operands.size() != 3) {
    return;
  }
  if (op.operands[0].name == "__cpu_overrun") {
    flag_hazard(op, op.ir.getTrue(), instrumentation::hazard::overrun);
  }
  if (const auto *found = std::ranges::find(names, op.operands[0].name); found != names.end()) {
    const value first = initialised_address(op, op.in(1));
    op.call_service(instrumentation::annotate, found - names.begin(), first, op.in(2), op.line());
  }
}

} // namespace ptxrt::cpu::lower
