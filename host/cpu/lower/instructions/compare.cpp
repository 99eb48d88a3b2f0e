// Comparison and selection: setp, set, selp and slct.
#include "cpu/lower/core/floating_point.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

using enum llvm::CmpInst::Predicate;
using predicate_list = llvm::SmallVector<value, 2>;

constexpr std::string_view selectable = ".b16.b32.b64.u16.u32.u64.s16.s32.s64.f32.f64";
constexpr std::string_view comparable =
    ".b16.b32.b64.u16.u32.u64.s16.s32.s64.f16.f16x2.bf16.bf16x2.f32.f64";

predicate_list compare_floats(instruction_lowering &op, ptx::type type) {
  constexpr std::array predicates = {FCMP_OEQ, FCMP_ONE, FCMP_OLT, FCMP_OLE, FCMP_OGT,
                                     FCMP_OGE, FCMP_UEQ, FCMP_UNE, FCMP_ULT, FCMP_ULE,
                                     FCMP_UGT, FCMP_UGE, FCMP_ORD, FCMP_UNO};
  const size_t which = op.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge", ".equ", ".neu",
                                          ".ltu", ".leu", ".gtu", ".geu", ".num", ".nan"});

  const bool ftz =
      (type == ptx::f32 || type.lane() == ptx::f16) && op.type != ptx::bf16 && op.take(".ftz");
  predicate_list results;
  for (const auto [a, b] : llvm::zip(to_host_floats(op.ir, op.in(1, type), type, ftz),
                                     to_host_floats(op.ir, op.in(2, type), type, ftz))) {
    results.push_back(op.ir.CreateFCmp(predicates[which], a, b));
  }
  return results;
}

/// Compares each lane of operands 1 and 2.
predicate_list compare(instruction_lowering &op, ptx::type type) {
  if ((type.lane() == ptx::bf16 || op.type == ptx::bf16) && op.operands.size() == 4 &&
      op.operands[3].is_constant()) {
    op.fail("its predicate must be a register");
  }
  if (type.is_float()) {
    return compare_floats(op, type);
  }
  constexpr std::array predicates = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                     ICMP_UGE, ICMP_ULT, ICMP_ULE, ICMP_UGT, ICMP_UGE};
  const size_t which = !type.is_integer() ? op.require_one_of({".eq", ".ne"})
                       : type.is_signed()
                           ? op.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge"})
                           : op.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge", ".lo",
                                                ".ls", ".hi", ".hs"});
  return {op.ir.CreateICmp(type.is_signed() ? llvm::ICmpInst::getSignedPredicate(predicates[which])
                                            : predicates[which],
                           op.in(1, type), op.in(2, type))};
}

/// Combines each result with the predicate in operand 3, if there is one.
predicate_list combine(instruction_lowering &op, predicate_list all) {
  const std::optional<size_t> which = op.take_one_of({".and", ".or", ".xor"});
  op.require_operands(which ? 4 : 3);
  constexpr std::array operations = {llvm::Instruction::And, llvm::Instruction::Or,
                                     llvm::Instruction::Xor};
  for (value &each : all) {
    each = which ? op.ir.CreateBinOp(operations[*which], each, op.in(3, ptx::pred)) : each;
  }
  return all;
}

/// The second result is for the high lane of a pair, and otherwise for the opposite comparison.
void set_predicate(instruction_lowering &op) {
  predicate_list both = compare(op, op.type);
  if (both.size() == 1) {
    both.push_back(op.ir.CreateNot(both[0]));
  }
  const ptx::operand &results = op.operands[0];
  if (op.type.is_float() && op.type.width == 16 && results.form == ptx::operand::kind::pair &&
      !is_sink(results.items[1])) {
    op.fail("it has only one result");
  }
  both = combine(op, both);
  op.out_pair(both[0], ptx::pred, both[1]);
}

/// The types that `set` can compare, for each type of result.
std::string sources_for(ptx::type result) {
  if (result.lanes() == 2) {
    return std::string(result.name);
  }
  if (result.is_integer()) {
    return std::string(result.width == 16 ? ".f16.bf16" : comparable);
  }
  return std::string(selectable) + (result == ptx::f32   ? ""
                                    : result == ptx::f16 ? ".f16"
                                                         : ".f16.bf16");
}

void set(instruction_lowering &op) {
  builder &ir = op.ir;
  const ptx::type from = op.take_type(sources_for(op.type));
  predicate_list results = combine(op, compare(op, from));
  for (value &each : results) {
    each = op.type.is_float() ? ir.CreateUIToFP(each, ir.getFloatTy())
                              : ir.resize(each, op.type.width / from.lanes(), true);
  }
  op.out(op.type.is_float() ? from_host_floats(ir, results, op.type, {}) : ir.concat(results));
}

void select_by_predicate(instruction_lowering &op) {
  const value result = op.ir.CreateSelect(op.in(3, ptx::pred), op.in(1), op.in(2));
  op.out(result);
  instrument_select(op, result);
}

void select_by_sign(instruction_lowering &op) {
  const ptx::type type = op.take_type(".s32.f32");
  const value sign = op.in(3, type);
  const value is_positive =
      type.is_float() ? op.ir.CreateFCmpOGE(to_host_float(op.ir, sign, type, op.take(".ftz")),
                                            float_like(sign, 0))
                      : op.ir.CreateIsNotNeg(sign);
  op.out(op.ir.CreateSelect(is_positive, op.in(1), op.in(2)));
}

const table<rule> comparison_rules = {
    {"setp", comparable, 3, 4, set_predicate},
    {"set", ".u16.u32.s16.s32.f16.f16x2.bf16.bf16x2.f32", 3, 4, set},
    {"selp", selectable, 4, 4, select_by_predicate},
    {"slct", selectable, 4, 4, select_by_sign},
};

const table<requirement> comparison_requirements = {
    {"set|setp .f16|.f16x2", 53, 42},
    {"set .u16.f16|.s16.f16|.u32.f16|.s32.f16|.u32.f16x2|.s32.f16x2", 53, 65},
    {"set|setp .bf16|.bf16x2", 90, 78},
};

} // namespace
} // namespace ptxrt::cpu::lower
