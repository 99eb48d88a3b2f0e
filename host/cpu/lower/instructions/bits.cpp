// Logic, shifts and bit fields. PTX defines every shift count, where LLVM gives poison.
#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;

constexpr std::string_view logical = ".pred.b16.b32.b64";
constexpr std::string_view words = ".u32.u64.s32.s64";

value at_most(builder &ir, value number, uint64_t limit) {
  return ir.CreateBinaryIntrinsic(id::umin, number, builder::int_like(number, limit));
}

/// A shift that is defined for any `count`, which has 32 bits.
value shift(builder &ir, llvm::Instruction::BinaryOps direction, value bits, value count) {
  const unsigned width = bits->getType()->getIntegerBitWidth();
  const value shifted =
      ir.CreateBinOp(direction, bits, ir.resize(at_most(ir, count, width - 1), width));
  return direction == llvm::Instruction::AShr
             ? shifted
             : ir.CreateSelect(ir.CreateICmpULT(count, ir.getInt32(width)), shifted,
                               builder::int_like(bits, 0));
}

value shift_right(instruction_lowering &op, value bits, value count) {
  return shift(op.ir, op.type.is_signed() ? llvm::Instruction::AShr : llvm::Instruction::LShr, bits,
               count);
}

value low_mask(instruction_lowering &op, value count) {
  return op.ir.CreateNot(shift(op.ir, llvm::Instruction::Shl,
                               llvm::Constant::getAllOnesValue(op.type_of(op.type)), count));
}

/// Keeps the low `count` bits, and extends them as the type says.
value extend_low(instruction_lowering &op, value bits, value count) {
  builder &ir = op.ir;
  const value unused = ir.CreateSub(ir.getInt32(op.type.width), at_most(ir, count, op.type.width));
  return shift_right(op, shift(ir, llvm::Instruction::Shl, bits, unused), unused);
}

value low_byte(instruction_lowering &op, size_t index) {
  return op.ir.CreateAnd(op.in_range(index, 0, 0xFF), 0xFF);
}

/// Reads operand `index` as a bit count, under .clamp or .wrap.
value bounded(instruction_lowering &op, size_t index, bool clamps) {
  return clamps ? at_most(op.ir, op.in(index, ptx::u32), 32)
                : op.ir.CreateAnd(op.in(index, ptx::u32), 31);
}

bool take_clamp(instruction_lowering &op) { return op.require_one_of({".wrap", ".clamp"}) == 1; }

/// Operands 1 and 2 as one integer, with operand 1 at the low end.
value concatenated(instruction_lowering &op) { return op.ir.concat({op.in(1), op.in(2)}); }

void funnel_shift(instruction_lowering &op) {
  builder &ir = op.ir;
  const bool left = op.require_one_of({".r", ".l"}) == 1;
  const value count = ir.resize(bounded(op, 3, take_clamp(op)), 64);
  op.out(ir.resize(left ? ir.CreateLShr(ir.CreateShl(concatenated(op), count), 32)
                        : ir.CreateLShr(concatenated(op), count),
                   32));
}

void insert_field(instruction_lowering &op) {
  builder &ir = op.ir;
  const value position = low_byte(op, 3);
  const value mask = shift(ir, llvm::Instruction::Shl, low_mask(op, low_byte(op, 4)), position);
  op.out(ir.CreateOr(ir.CreateAnd(shift(ir, llvm::Instruction::Shl, op.in(1), position), mask),
                     ir.CreateAnd(op.in(2), ir.CreateNot(mask))));
}

value leading_zeros(builder &ir, value bits) {
  return ir.resize(ir.CreateBinaryIntrinsic(id::ctlz, bits, ir.getFalse()), 32);
}

void find_highest(instruction_lowering &op) {
  builder &ir = op.ir;
  const value bits = op.type.is_signed()
                         ? ir.CreateXor(op.in(1), ir.CreateAShr(op.in(1), op.type.width - 1))
                         : op.in(1);
  const value zeros = leading_zeros(ir, bits);
  const value found =
      op.take(".shiftamt") ? zeros : ir.CreateSub(ir.getInt32(op.type.width - 1), zeros);
  op.out(ir.CreateSelect(ir.CreateIsNull(bits), ir.getInt32(~0U), found), ptx::u32);
}

void permute(instruction_lowering &op) {
  builder &ir = op.ir;
  value selectors = op.in(3);
  if (const std::optional<size_t> mode =
          op.take_one_of({".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"})) {
    // For each mode, the plain selectors that its four cases stand for.
    constexpr std::array<uint64_t, 6> cases = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                               0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                               0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
    const value index = ir.resize(ir.CreateShl(ir.CreateAnd(selectors, 3), 4), 64);
    selectors = ir.resize(ir.CreateLShr(ir.getInt64(cases[*mode]), index), 32);
  }
  const value bytes = concatenated(op);
  value result = ir.getInt32(0);
  for (uint64_t place = 0; place < 4; ++place) {
    const value selector = ir.resize(ir.CreateLShr(selectors, place * 4), 64);
    const value byte =
        ir.resize(ir.CreateLShr(bytes, ir.CreateShl(ir.CreateAnd(selector, 7), 3)), 8);
    const value chosen =
        ir.CreateSelect(ir.CreateIsNull(ir.CreateAnd(selector, 8)), byte, ir.CreateAShr(byte, 7));
    result = ir.CreateOr(result, ir.CreateShl(ir.resize(chosen, 32), place * 8));
  }
  op.out(result);
}

void lookup_table_logic(instruction_lowering &op) {
  builder &ir = op.ir;
  const std::optional<size_t> combines = op.take_one_of({".or", ".and"});
  op.require_operands(combines ? 6 : 5);
  const uint64_t table = op.constant(4, 0, UINT64_MAX);
  value result = ir.getInt32(0);
  for (unsigned row = 0; row < 8; ++row) {
    const auto term = [&](size_t index, unsigned bit) {
      return (row & bit) != 0 ? op.in(index) : ir.CreateNot(op.in(index));
    };
    const value matches = ir.CreateAnd({term(1, 4), term(2, 2), term(3, 1)});
    result = (table >> row & 1) != 0 ? ir.CreateOr(result, matches) : result;
  }
  if (!combines) {
    op.write(op.operands[0], result, op.type);
    return;
  }
  if (op.operands[0].form != ptx::operand::kind::pair) {
    op.fail("its results must be a register and a predicate");
  }
  op.out_pair(result, op.type,
              ir.CreateBinOp(combines == 0 ? llvm::Instruction::Or : llvm::Instruction::And,
                             ir.CreateIsNotNull(result), op.in(5, ptx::pred)));
}

void make_mask(instruction_lowering &op) {
  const bool clamps = take_clamp(op);
  op.out(shift(op.ir, llvm::Instruction::Shl, low_mask(op, bounded(op, 2, clamps)),
               bounded(op, 1, clamps)));
}

template <llvm::Instruction::BinaryOps Operation> void bitwise(instruction_lowering &op) {
  op.out(op.ir.CreateBinOp(Operation, op.in(1), op.in(2)));
}

const table<rule> bit_rules = {
    {"and", logical, 3, 3, bitwise<llvm::Instruction::And>},
    {"or", logical, 3, 3, bitwise<llvm::Instruction::Or>},
    {"xor", logical, 3, 3, bitwise<llvm::Instruction::Xor>},
    {"not", logical, 2, 2, [](auto &op) { op.out(op.ir.CreateNot(op.in(1))); }},
    {"cnot", ".b16.b32.b64", 2, 2,
     [](auto &op) { op.out(op.ir.resize(op.ir.CreateIsNull(op.in(1)), op.type.width)); }},
    {"lop3", ".b32", 5, 6, lookup_table_logic},
    {"shl", ".b16.b32.b64", 3, 3,
     [](auto &op) { op.out(shift(op.ir, llvm::Instruction::Shl, op.in(1), op.in(2, ptx::u32))); }},
    {"shr", ".b16.b32.b64.u16.u32.u64.s16.s32.s64", 3, 3,
     [](auto &op) { op.out(shift_right(op, op.in(1), op.in(2, ptx::u32))); }},
    {"shf", ".b32", 4, 4, funnel_shift},
    {"popc", ".b32.b64", 2, 2,
     [](auto &op) {
       op.out(op.ir.resize(op.ir.CreateUnaryIntrinsic(id::ctpop, op.in(1)), 32), ptx::u32);
     }},
    {"clz", ".b32.b64", 2, 2, [](auto &op) { op.out(leading_zeros(op.ir, op.in(1)), ptx::u32); }},
    {"brev", ".b32.b64", 2, 2,
     [](auto &op) { op.out(op.ir.CreateUnaryIntrinsic(id::bitreverse, op.in(1))); }},
    {"bfind", words, 2, 2, find_highest},
    {"bfe", words, 4, 4,
     [](auto &op) {
       op.out(extend_low(op, shift_right(op, op.in(1), low_byte(op, 2)), low_byte(op, 3)));
     }},
    {"bfi", ".b32.b64", 5, 5, insert_field},
    {"szext", ".u32.s32", 3, 3,
     [](auto &op) { op.out(extend_low(op, op.in(1), bounded(op, 2, take_clamp(op)))); }},
    {"bmsk", ".b32", 3, 3, make_mask},
    {"prmt", ".b32", 4, 4, permute},
    {"fns", ".b32", 4, 4,
     [](auto &op) { op.out(op.ir.call(arithmetic::find_nth_set, op.in(1), op.in(2), op.in(3))); }},
};

const table<requirement> bit_requirements = {
    {"shf", 32, 31}, {"lop3", 50, 43},       {"lop3 .or|.and", 70, 82},
    {"fns", 30, 60}, {"szext|bmsk", 70, 76},
};

} // namespace
} // namespace ptxrt::cpu::lower
