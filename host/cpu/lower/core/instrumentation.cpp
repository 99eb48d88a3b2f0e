#include "cpu/lower/core/instrumentation.hpp"

#include "cpu/abi/modes.hpp"

namespace ptxrt::cpu::lower {

value require_written(step &s, value operand, watch::use what) {
  if (modes::get().check && !llvm::isa<llvm::Constant>(operand)) {
    s.ir.when(s.ir.CreateIsNotNull(unwritten_bits(s.ir, operand)),
              [&] { s.ir.leave_by(watch::use_unwritten, s.function.thread, what, s.line()); });
  }
  return operand;
}

void note_return(step &s) {
  if (modes::get().check) {
    s.ir.call(watch::end_call, s.function.thread, s.line());
  }
}

/// An annotation is an `add.u64` to a register with a reserved name. Nothing reads that, so a GPU's
/// assembler drops the instruction.
void note_annotation(step &s) {
  constexpr auto names = std::to_array<std::string_view>(
      {"__cpu_heap", "__cpu_allocated", "__cpu_freed", "__cpu_copying"});
  if (!modes::get().check || s.type != ptx::u64 || s.operands.size() != 3) {
    return;
  }
  if (const auto *found = std::ranges::find(names, s.operands[0].name); found != names.end()) {
    const value first = address_by(s, s.in(1));
    s.ir.call(watch::annotate, s.function.thread, found - names.begin(), first, s.in(2), s.line());
  }
}

} // namespace ptxrt::cpu::lower
