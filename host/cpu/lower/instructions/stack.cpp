// alloca, and the stack pointer that frees what it gave. The stack grows upward.
#include "cpu/abi/services.hpp"
#include "cpu/lower/core/instrumentation.hpp"

namespace ptxrt::cpu::lower {
namespace {

value top(step &s) { return s.ir.resize(s.function.local_top(), 64); }

void set_top(step &s, value offset) {
  s.ir.set(s.function.thread, &thread_state::local_top, s.ir.resize(offset, 32));
}

void out_address(step &s, value offset) {
  s.out(s.ir.resize(s.ir.CreateAdd(offset, s.ir.getInt64(space_origin)), s.type.width));
}

uint64_t alignment_operand(const step &s) {
  constexpr uint64_t least = 8;
  if (s.operands.size() == 2) {
    return least;
  }
  const ptx::operand &given = s.operands[2];
  if (given.form != ptx::operand::kind::integer || given.value > space_origin ||
      (given.value & (given.value - 1)) != 0) {
    s.fail("its alignment must be a power of two up to {}", space_origin);
  }
  return std::max(given.value, least);
}

void allocate(step &s) {
  builder &ir = s.ir;
  const uint64_t slack = alignment_operand(s) - 1;
  const value size = ir.resize(address_by(s, s.in(1)), 64);
  const value start = ir.CreateAnd(ir.CreateAdd(top(s), ir.getInt64(slack)), ~slack);
  const value end = ir.CreateBinaryIntrinsic(llvm::Intrinsic::uadd_sat, start, size);
  const value limit = ir.fixed(ir.get(s.function.block, &block_state::local_limit));
  s.function.fail_when(ir.CreateICmpUGT(end, ir.resize(limit, 64)), services::fault::stack_overflow,
                       s.line());
  set_top(s, end);
  const value local = ir.fixed(ir.get(s.function.thread, &thread_state::local));
  ir.CreateMemSet(ir.CreatePtrAdd(local, start), ir.getInt8(poison), size, {});
  out_address(s, start);
}

void restore(step &s) {
  builder &ir = s.ir;
  if (s.operands[0].is_constant()) {
    s.fail("it takes a register");
  }
  const value offset =
      ir.CreateSub(ir.resize(address_by(s, s.in(0)), 64), ir.getInt64(space_origin));
  s.function.fail_when(ir.CreateOr(ir.CreateICmpULT(offset, ir.resize(s.function.frame_top(), 64)),
                                   ir.CreateICmpUGT(offset, top(s))),
                       services::fault::stack_pointer, s.line());
  set_top(s, offset);
}

} // namespace

std::span<const rule> stack_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"alloca", ".u32.u64", 2, 3, allocate},
      {"stacksave", ".u32.u64", 1, 1, [](step &s) { out_address(s, top(s)); }},
      {"stackrestore", ".u32.u64", 1, 1, restore},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
