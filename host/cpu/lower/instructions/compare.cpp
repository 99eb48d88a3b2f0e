// Comparison and selection.
#include "cpu/lower/core/floating_point.hpp"

namespace ptxrt::cpu::lower {
namespace {

using enum llvm::CmpInst::Predicate;
using truths = llvm::SmallVector<value, 2>;

constexpr std::string_view selectable = ".b16.b32.b64.u16.u32.u64.s16.s32.s64.f32.f64";
constexpr std::string_view comparable =
    ".b16.b32.b64.u16.u32.u64.s16.s32.s64.f16.f16x2.bf16.bf16x2.f32.f64";

truths compare_reals(step &s, ptx::type type) {
  constexpr std::array predicates = {FCMP_OEQ, FCMP_ONE, FCMP_OLT, FCMP_OLE, FCMP_OGT,
                                     FCMP_OGE, FCMP_UEQ, FCMP_UNE, FCMP_ULT, FCMP_ULE,
                                     FCMP_UGT, FCMP_UGE, FCMP_ORD, FCMP_UNO};
  const size_t which = s.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge", ".equ", ".neu",
                                         ".ltu", ".leu", ".gtu", ".geu", ".num", ".nan"});

  const bool flushes =
      (type == ptx::f32 || type.lane() == ptx::f16) && s.type != ptx::bf16 && s.take(".ftz");
  truths results;
  for (const auto [a, b] : llvm::zip(to_reals(s.ir, s.in(1, type), type, flushes),
                                     to_reals(s.ir, s.in(2, type), type, flushes))) {
    results.push_back(s.ir.CreateFCmp(predicates[which], a, b));
  }
  return results;
}

/// Compares each lane of operands 1 and 2.
truths compare(step &s, ptx::type type) {
  if ((type.lane() == ptx::bf16 || s.type == ptx::bf16) && s.operands.size() == 4 &&
      s.operands[3].is_constant()) {
    s.fail("its predicate must be a register");
  }
  if (type.is_float()) {
    return compare_reals(s, type);
  }
  constexpr std::array predicates = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                     ICMP_UGE, ICMP_ULT, ICMP_ULE, ICMP_UGT, ICMP_UGE};
  const size_t which = !type.is_integer() ? s.require_one_of({".eq", ".ne"})
                       : type.is_signed()
                           ? s.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge"})
                           : s.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge", ".lo",
                                               ".ls", ".hi", ".hs"});
  return {s.ir.CreateICmp(type.is_signed() ? llvm::ICmpInst::getSignedPredicate(predicates[which])
                                           : predicates[which],
                          s.in(1, type), s.in(2, type))};
}

/// Combines each with operand 3, if there is one.
truths combine(step &s, truths all) {
  const std::optional<size_t> which = s.take_one_of({".and", ".or", ".xor"});
  s.require_operands(which ? 4 : 3);
  constexpr std::array operations = {llvm::Instruction::And, llvm::Instruction::Or,
                                     llvm::Instruction::Xor};
  for (value &each : all) {
    each = which ? s.ir.CreateBinOp(operations[*which], each, s.in(3, ptx::pred)) : each;
  }
  return all;
}

/// The second result is for the high lane of a pair, and otherwise for the opposite comparison.
void set_predicate(step &s) {
  truths both = compare(s, s.type);
  if (both.size() == 1) {
    both.push_back(s.ir.CreateNot(both[0]));
  }
  const ptx::operand &results = s.operands[0];
  if (s.type.is_float() && s.type.width == 16 && results.form == ptx::operand::kind::pair &&
      !is_sink(results.items[1])) {
    s.fail("it has only one result");
  }
  both = combine(s, both);
  s.out_pair(both[0], ptx::pred, both[1]);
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

void set(step &s) {
  builder &ir = s.ir;
  const ptx::type from = s.take_type(sources_for(s.type));
  truths results = combine(s, compare(s, from));
  for (value &each : results) {
    each = s.type.is_float() ? ir.CreateUIToFP(each, ir.getFloatTy())
                             : ir.resize(each, s.type.width / from.lanes(), true);
  }
  s.out(s.type.is_float() ? from_reals(ir, results, s.type, {}) : ir.join(results));
}

void select_by_sign(step &s) {
  const ptx::type type = s.take_type(".s32.f32");
  const value sign = s.in(3, type);
  const value is_positive =
      type.is_float()
          ? s.ir.CreateFCmpOGE(to_real(s.ir, sign, type, s.take(".ftz")), real_like(sign, 0))
          : s.ir.CreateIsNotNeg(sign);
  s.out(s.ir.CreateSelect(is_positive, s.in(1), s.in(2)));
}

} // namespace

std::span<const rule> comparison_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"setp", comparable, 3, 4, set_predicate},
      {"set", ".u16.u32.s16.s32.f16.f16x2.bf16.bf16x2.f32", 3, 4, set},
      {"selp", selectable, 4, 4,
       [](step &s) { s.out(s.ir.CreateSelect(s.in(3, ptx::pred), s.in(1), s.in(2))); }},
      {"slct", selectable, 4, 4, select_by_sign},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
