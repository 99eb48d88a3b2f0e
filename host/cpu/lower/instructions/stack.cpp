// alloca, stacksave and stackrestore. The stack grows upward.
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

value top(instruction_lowering &op) { return op.ir.resize(op.function.local_top(), 64); }

void set_top(instruction_lowering &op, value offset) {
  op.ir.store(op.function.thread, &thread_state::local_top, op.ir.resize(offset, 32));
}

void out_address(instruction_lowering &op, value offset) {
  op.out(op.ir.resize(op.ir.CreateAdd(offset, op.ir.getInt64(space_origin)), op.type.width));
}

uint64_t alignment_operand(const instruction_lowering &op) {
  constexpr uint64_t min_alignment = 8;
  if (op.operands.size() == 2) {
    return min_alignment;
  }
  const ptx::operand &given = op.operands[2];
  if (given.form != ptx::operand::kind::integer || given.value > space_origin ||
      (given.value & (given.value - 1)) != 0) {
    op.fail("its alignment must be a power of two up to {}", space_origin);
  }
  return std::max(given.value, min_alignment);
}

void allocate(instruction_lowering &op) {
  builder &ir = op.ir;
  const uint64_t slack = alignment_operand(op) - 1;
  const value size = ir.resize(initialised_address(op, op.in(1)), 64);
  const value start = ir.CreateAnd(ir.CreateAdd(top(op), ir.getInt64(slack)), ~slack);
  const value end = ir.CreateBinaryIntrinsic(llvm::Intrinsic::uadd_sat, start, size);
  const value limit = ir.load_invariant(op.function.block, &block_state::local_limit);
  op.function.fail_if(ir.CreateICmpUGT(end, ir.resize(limit, 64)), services::fault::stack_overflow,
                      op.line());
  set_top(op, end);
  const value local = ir.load_invariant(op.function.thread, &thread_state::local);
  ir.CreateMemSet(ir.CreatePtrAdd(local, start), ir.getInt8(poison), size, {});
  out_address(op, start);
}

void restore(instruction_lowering &op) {
  builder &ir = op.ir;
  if (op.operands[0].is_constant()) {
    op.fail("it takes a register");
  }
  const value offset =
      ir.CreateSub(ir.resize(initialised_address(op, op.in(0)), 64), ir.getInt64(space_origin));
  op.function.fail_if(ir.CreateOr(ir.CreateICmpULT(offset, ir.resize(op.function.frame_top(), 64)),
                                  ir.CreateICmpUGT(offset, top(op))),
                      services::fault::stack_pointer, op.line());
  set_top(op, offset);
}

const table<rule> stack_rules = {
    {"alloca", ".u32.u64", 2, 3, allocate},
    {"stacksave", ".u32.u64", 1, 1, [](auto &op) { out_address(op, top(op)); }},
    {"stackrestore", ".u32.u64", 1, 1, restore},
};

const table<requirement> stack_requirements = {
    {"alloca|stacksave|stackrestore", 52, 73},
};

} // namespace
} // namespace ptxrt::cpu::lower
