#include "cpu/lower/core/instrumentation.hpp"

#include "ptx/maths_wrappers.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <map>

namespace ptxrt::cpu::lower {
namespace {

/// Whether the instruction writes one register, and passes on any NaN that it uses.
bool passes_nan_on(const ptx::instruction &next) {
  constexpr std::array<std::string_view, 12> arithmetic = {
      "add", "sub", "mul", "fma", "div", "neg", "abs", "rcp", "sqrt", "rsqrt", "ex2", "lg2"};
  if (next.guard || std::ranges::count(next.operand_tokens, "{", &ptx::token::text) != 0) {
    return false;
  }
  return next.opcode == "selp" || next.opcode == "mov" ||
         (llvm::is_contained(arithmetic, next.opcode) &&
          (llvm::is_contained(next.modifiers, ".f32") ||
           llvm::is_contained(next.modifiers, ".f64")));
}

/// Compilers compute both sides of `d != 0 ? n / d : 0`, and then select. Returns the target of the
/// last `selp` that is the only way out for the instruction's result, or nothing.
std::string_view deciding_select(const instruction_lowering &op) {
  constexpr size_t max_distance = 128;
  function_lowering &function = op.function;
  std::string_view found;
  if (op.is_guarded() || op.type.lane().width < 32 || op.type.lanes() != 1) {
    return found;
  }
  // Of the registers that depend on the result, the mentions that are still to come.
  std::map<std::string_view, uint32_t> unseen = {
      {op.operands[0].name, function.mentions[op.operands[0].name] - 1}};
  for (const auto &statement :
       function.following.first(std::min(function.following.size(), max_distance))) {
    if (std::holds_alternative<ptx::label>(statement)) {
      break;
    }
    const auto *next = std::get_if<ptx::instruction>(&statement);
    bool depends = false;
    for (const ptx::token &word : next == nullptr ? ptx::token_span{} : next->operand_tokens) {
      if (const auto known = unseen.find(word.text); known != unseen.end()) {
        depends = true;
        if (--known->second == 0) {
          unseen.erase(known);
        }
      }
    }
    if (!depends) {
      continue;
    }
    if (!passes_nan_on(*next)) {
      break;
    }
    const std::string_view target = next->operand_tokens.front().text;
    found = next->opcode == "selp" && unseen.empty() ? target : found;
    unseen[target] = function.mentions[target] - 1;
  }
  return found;
}

/// The result emits the report, for when `is_kept` holds too.
std::function<void(value is_kept)>
nan_report(instruction_lowering &op, llvm::ArrayRef<value> operands, value result, uint32_t width) {
  builder &ir = op.ir;
  value is_new = ir.CreateFCmpUNO(result, result);
  for (const value each : operands) {
    is_new = ir.CreateAnd(is_new, ir.CreateFCmpORD(each, each));
  }
  return [&ir, is_new, inputs = operands.vec(), thread = op.function.thread, line = op.line(),
          width](value is_kept) {
    ir.if_then(ir.CreateAnd(is_new, is_kept), [&] {
      const auto wide = [&](size_t index) {
        return ir.CreateFPCast(inputs[std::min(index, inputs.size() - 1)], ir.getDoubleTy());
      };
      ir.call_cold(instrumentation::make_nan, thread, line, width, inputs.size(), wide(0), wide(1),
                   wide(2));
    });
  };
}

} // namespace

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
  if (!op.module.mode.finds_nan || op.module.is_validating) {
    return;
  }
  const auto report = nan_report(op, operands, result, op.type.lane().width);
  if (const std::string_view select = deciding_select(op); !select.empty()) {
    op.function.waiting_nans[select].emplace_back(report);
  } else {
    report(op.ir.getTrue());
  }
}

void instrument_maths_call(instruction_lowering &op, std::string_view callee,
                           const frame_layout &layout, value frame,
                           llvm::function_ref<void()> emit_call) {
  if (!op.module.mode.finds_nan || !callee.starts_with(ptx::maths_wrapper_prefix) ||
      layout.result_sizes.size() != 1 || layout.parameter_sizes.empty()) {
    emit_call();
    return;
  }
  builder &ir = op.ir;
  const ptx::type type = layout.result_sizes[0] == 8 ? ptx::f64 : ptx::f32;
  const auto load = [&](uint64_t offset) -> value {
    return ir.CreateLoad(op.type_of(type), ir.offset(frame, offset));
  };
  const auto operands =
      llvm::map_to_vector(llvm::ArrayRef(layout.offsets).drop_front().take_front(3), load);
  ir.store(op.function.thread, &thread_state::is_in_maths, ir.getInt32(1));
  emit_call();
  ir.store(op.function.thread, &thread_state::is_in_maths, ir.getInt32(0));
  nan_report(op, operands, load(0), type.width)(ir.getTrue());
}

void instrument_select(instruction_lowering &op, value result) {
  const auto waiting = op.function.waiting_nans.extract(op.operands[0].name);
  if (waiting.empty()) {
    return;
  }
  builder &ir = op.ir;
  const value number =
      ir.CreateBitCast(result, op.type.width == 64 ? ir.getDoubleTy() : ir.getFloatTy());
  const value is_nan = ir.CreateFCmpUNO(number, number);
  for (const auto &report : waiting.mapped()) {
    report(is_nan);
  }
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
