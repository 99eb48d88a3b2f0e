// Logic, shifts and bit fields. PTX defines every shift count, where LLVM gives poison.
#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;

constexpr std::string_view logical = ".pred.b16.b32.b64";
constexpr std::string_view words = ".u32.u64.s32.s64";

value at_most(builder &ir, value number, uint64_t limit) {
  return ir.CreateBinaryIntrinsic(id::umin, number, builder::like(number, limit));
}

/// `count` has 32 bits.
value shift(builder &ir, llvm::Instruction::BinaryOps direction, value bits, value count) {
  const unsigned width = bits->getType()->getIntegerBitWidth();
  const value shifted =
      ir.CreateBinOp(direction, bits, ir.resize(at_most(ir, count, width - 1), width));
  return direction == llvm::Instruction::AShr
             ? shifted
             : ir.CreateSelect(ir.CreateICmpULT(count, ir.getInt32(width)), shifted,
                               builder::like(bits, 0));
}

value shift_right(step &s, value bits, value count) {
  return shift(s.ir, s.type.is_signed() ? llvm::Instruction::AShr : llvm::Instruction::LShr, bits,
               count);
}

value low_mask(step &s, value count) {
  return s.ir.CreateNot(shift(s.ir, llvm::Instruction::Shl,
                              llvm::Constant::getAllOnesValue(s.type_of(s.type)), count));
}

/// Keeps the low `count` bits, and extends them as the type says.
value extend_low(step &s, value bits, value count) {
  builder &ir = s.ir;
  const value unused = ir.CreateSub(ir.getInt32(s.type.width), at_most(ir, count, s.type.width));
  return shift_right(s, shift(ir, llvm::Instruction::Shl, bits, unused), unused);
}

value low_byte(step &s, size_t index) {
  return s.operands[index].is_constant() ? s.ir.getInt32(s.constant(index, 0, 0xFF))
                                         : s.ir.CreateAnd(s.in(index, ptx::u32), 0xFF);
}

/// Operand `index` under .wrap or .clamp.
value bounded(step &s, size_t index, bool clamps) {
  return clamps ? at_most(s.ir, s.in(index, ptx::u32), 32)
                : s.ir.CreateAnd(s.in(index, ptx::u32), 31);
}

bool take_clamp(step &s) { return s.require_one_of({".wrap", ".clamp"}) == 1; }

/// Operand 2 above operand 1.
value joined(step &s) { return s.ir.join({s.in(1), s.in(2)}); }

void funnel_shift(step &s) {
  builder &ir = s.ir;
  const bool left = s.require_one_of({".r", ".l"}) == 1;
  const value count = ir.resize(bounded(s, 3, take_clamp(s)), 64);
  s.out(ir.resize(left ? ir.CreateLShr(ir.CreateShl(joined(s), count), 32)
                       : ir.CreateLShr(joined(s), count),
                  32));
}

void insert_field(step &s) {
  builder &ir = s.ir;
  const value position = low_byte(s, 3);
  const value mask = shift(ir, llvm::Instruction::Shl, low_mask(s, low_byte(s, 4)), position);
  s.out(ir.CreateOr(ir.CreateAnd(shift(ir, llvm::Instruction::Shl, s.in(1), position), mask),
                    ir.CreateAnd(s.in(2), ir.CreateNot(mask))));
}

value leading_zeros(builder &ir, value bits) {
  return ir.resize(ir.CreateBinaryIntrinsic(id::ctlz, bits, ir.getFalse()), 32);
}

void find_highest(step &s) {
  builder &ir = s.ir;
  const value bits = s.type.is_signed()
                         ? ir.CreateXor(s.in(1), ir.CreateAShr(s.in(1), s.type.width - 1))
                         : s.in(1);
  const value zeros = leading_zeros(ir, bits);
  const value found =
      s.take(".shiftamt") ? zeros : ir.CreateSub(ir.getInt32(s.type.width - 1), zeros);
  s.out(ir.CreateSelect(ir.CreateIsNull(bits), ir.getInt32(~0U), found), ptx::u32);
}

void permute(step &s) {
  builder &ir = s.ir;
  value selectors = s.in(3);
  if (const std::optional<size_t> mode =
          s.take_one_of({".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"})) {
    // For each mode, the plain selectors that its four cases stand for.
    constexpr std::array<uint64_t, 6> cases = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                               0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                               0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
    const value index = ir.resize(ir.CreateShl(ir.CreateAnd(selectors, 3), 4), 64);
    selectors = ir.resize(ir.CreateLShr(ir.getInt64(cases[*mode]), index), 32);
  }
  const value bytes = joined(s);
  value result = ir.getInt32(0);
  for (uint64_t place = 0; place < 4; ++place) {
    const value selector = ir.resize(ir.CreateLShr(selectors, place * 4), 64);
    const value byte =
        ir.resize(ir.CreateLShr(bytes, ir.CreateShl(ir.CreateAnd(selector, 7), 3)), 8);
    const value chosen =
        ir.CreateSelect(ir.CreateIsNull(ir.CreateAnd(selector, 8)), byte, ir.CreateAShr(byte, 7));
    result = ir.CreateOr(result, ir.CreateShl(ir.resize(chosen, 32), place * 8));
  }
  s.out(result);
}

void look_up_logic(step &s) {
  builder &ir = s.ir;
  const std::optional<size_t> combines = s.take_one_of({".or", ".and"});
  s.require_operands(combines ? 6 : 5);
  const uint64_t table = s.constant(4, 0, UINT64_MAX);
  value result = ir.getInt32(0);
  for (unsigned row = 0; row < 8; ++row) {
    const auto term = [&](size_t index, unsigned bit) {
      return (row & bit) != 0 ? s.in(index) : ir.CreateNot(s.in(index));
    };
    const value matches = ir.CreateAnd({term(1, 4), term(2, 2), term(3, 1)});
    result = (table >> row & 1) != 0 ? ir.CreateOr(result, matches) : result;
  }
  if (!combines) {
    s.write(s.operands[0], result, s.type);
    return;
  }
  if (s.operands[0].form != ptx::operand::kind::pair) {
    s.fail("its results must be a register and a predicate");
  }
  s.out_pair(result, s.type,
             ir.CreateBinOp(combines == 0 ? llvm::Instruction::Or : llvm::Instruction::And,
                            ir.CreateIsNotNull(result), s.in(5, ptx::pred)));
}

void make_mask(step &s) {
  const bool clamps = take_clamp(s);
  s.out(shift(s.ir, llvm::Instruction::Shl, low_mask(s, bounded(s, 2, clamps)),
              bounded(s, 1, clamps)));
}

template <llvm::Instruction::BinaryOps Operation> void bitwise(step &s) {
  s.out(s.ir.CreateBinOp(Operation, s.in(1), s.in(2)));
}

} // namespace

std::span<const rule> bit_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"and", logical, 3, 3, bitwise<llvm::Instruction::And>},
      {"or", logical, 3, 3, bitwise<llvm::Instruction::Or>},
      {"xor", logical, 3, 3, bitwise<llvm::Instruction::Xor>},
      {"not", logical, 2, 2, [](step &s) { s.out(s.ir.CreateNot(s.in(1))); }},
      {"cnot", ".b16.b32.b64", 2, 2,
       [](step &s) { s.out(s.ir.resize(s.ir.CreateIsNull(s.in(1)), s.type.width)); }},
      {"lop3", ".b32", 5, 6, look_up_logic},
      {"shl", ".b16.b32.b64", 3, 3,
       [](step &s) { s.out(shift(s.ir, llvm::Instruction::Shl, s.in(1), s.in(2, ptx::u32))); }},
      {"shr", ".b16.b32.b64.u16.u32.u64.s16.s32.s64", 3, 3,
       [](step &s) { s.out(shift_right(s, s.in(1), s.in(2, ptx::u32))); }},
      {"shf", ".b32", 4, 4, funnel_shift},
      {"popc", ".b32.b64", 2, 2,
       [](step &s) {
         s.out(s.ir.resize(s.ir.CreateUnaryIntrinsic(id::ctpop, s.in(1)), 32), ptx::u32);
       }},
      {"clz", ".b32.b64", 2, 2, [](step &s) { s.out(leading_zeros(s.ir, s.in(1)), ptx::u32); }},
      {"brev", ".b32.b64", 2, 2,
       [](step &s) { s.out(s.ir.CreateUnaryIntrinsic(id::bitreverse, s.in(1))); }},
      {"bfind", words, 2, 2, find_highest},
      {"bfe", words, 4, 4,
       [](step &s) {
         s.out(extend_low(s, shift_right(s, s.in(1), low_byte(s, 2)), low_byte(s, 3)));
       }},
      {"bfi", ".b32.b64", 5, 5, insert_field},
      {"szext", ".u32.s32", 3, 3,
       [](step &s) { s.out(extend_low(s, s.in(1), bounded(s, 2, take_clamp(s)))); }},
      {"bmsk", ".b32", 3, 3, make_mask},
      {"prmt", ".b32", 4, 4, permute},
      {"fns", ".b32", 4, 4,
       [](step &s) { s.out(s.ir.call(arithmetic::find_nth_set, s.in(1), s.in(2), s.in(3))); }},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
