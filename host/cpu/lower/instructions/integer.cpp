// Integer arithmetic, with and without the carry flag.

#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;

constexpr std::string_view integers = ".u16.u32.u64.s16.s32.s64";
constexpr std::string_view with_pairs = ".u16.u32.u64.s16.s32.s64.u16x2.s16x2";
constexpr std::string_view integer_words = ".u32.u64.s32.s64";
constexpr std::string_view signed_integers = ".s16.s32.s64";

ptx::type doubled(const instruction_lowering &op) {
  if (op.type.width == 64) {
    op.fail(".wide needs a type of 16 or 32 bits");
  }
  return ptx::type_named(fmt::format(".{}{}", op.type.name[1], op.type.width * 2));
}

struct sum_modifiers {
  bool uses_carry;
  bool saturates;
  bool sets_carry;
};

sum_modifiers take_sum_modifiers(instruction_lowering &op, bool uses_carry, bool may_saturate,
                                 bool may_set_carry) {
  const bool saturates = may_saturate && op.type == ptx::s32 && op.take(".sat");
  return {uses_carry, saturates,
          may_set_carry && !saturates && op.type.width >= 32 && op.take(".cc")};
}

/// A difference is `a + ~b + 1`, so the flag is set when it does *not* borrow. The manual says the
/// opposite, but nvcc's 128-bit division reads the flag with addc after subc, and relies on this.
value add_or_subtract(instruction_lowering &op, bool subtracts, value a, value b,
                      sum_modifiers mods) {
  builder &ir = op.ir;
  if (mods.saturates) {
    return ir.CreateBinaryIntrinsic(subtracts ? id::ssub_sat : id::sadd_sat, a, b);
  }
  const unsigned width = a->getType()->getIntegerBitWidth();
  const unsigned wide = mods.sets_carry ? 2 * width : width;
  const value carry = mods.uses_carry
                          ? value{ir.CreateLoad(ir.getInt1Ty(), op.function.carry_flag())}
                          : ir.getInt1(subtracts);
  const value result = ir.CreateAdd(
      ir.CreateAdd(ir.resize(a, wide), ir.resize(subtracts ? ir.CreateNot(b) : b, wide)),
      ir.resize(carry, wide));
  if (mods.sets_carry) {
    ir.CreateStore(ir.resize(ir.CreateLShr(result, width), 1), op.function.carry_flag());
  }
  return ir.resize(result, width);
}

template <llvm::Instruction::BinaryOps Operation, bool UsesCarry>
void additive(instruction_lowering &op) {
  op.out(add_or_subtract(op, Operation == llvm::Instruction::Sub, op.in(1), op.in(2),
                         take_sum_modifiers(op, UsesCarry, !UsesCarry, true)));
}

/// mul, mad and madc, and with `Bits` of 24 their short forms.
template <bool UsesCarry, unsigned Bits = 0> void multiply(instruction_lowering &op) {
  builder &ir = op.ir;
  const size_t part = Bits == 0 && !UsesCarry ? op.require_one_of({".lo", ".hi", ".wide"})
                                              : op.require_one_of({".lo", ".hi"});
  const ptx::type result_type = part == 2 ? doubled(op) : op.type;
  const auto factor = [&](size_t index) {
    return ir.resize(ir.resize(op.in(index), Bits == 0 ? op.type.width : Bits),
                     op.type.width * (part == 0 ? 1 : 2), op.type.is_signed());
  };
  value result = ir.CreateMul(factor(1), factor(2));
  result = ir.resize(part == 1 ? ir.CreateLShr(result, Bits == 0 ? op.type.width : 16) : result,
                     result_type.width);
  if (op.operands.size() == 4) {
    result = add_or_subtract(
        op, false, result, op.in(3, result_type),
        take_sum_modifiers(op, UsesCarry, part == 1 && !UsesCarry, part != 2 && Bits == 0));
  }
  op.out(result, result_type);
}

/// A GPU does not fault on a zero divisor or on overflow, and the host must not either.
template <bool Remainder> void divide(instruction_lowering &op) {
  builder &ir = op.ir;
  const value a = op.in(1);
  const value b = op.in(2);
  const value all_ones = builder::int_like(b, ~0ULL);
  const value by_zero = ir.CreateIsNull(b);
  flag_hazard(op, by_zero, instrumentation::hazard::division_by_zero);
  const value by_minus_one = op.type.is_signed() ? ir.CreateICmpEQ(b, all_ones) : ir.getFalse();
  const value safe =
      ir.CreateSelect(ir.CreateOr(by_zero, by_minus_one), builder::int_like(b, 1), b);
  value result = nullptr;
  if (Remainder) {
    result = op.type.is_signed() ? ir.CreateSRem(a, safe) : ir.CreateURem(a, safe);
  } else {
    result = op.type.is_signed()
                 ? ir.CreateSelect(by_minus_one, ir.CreateNeg(a), ir.CreateSDiv(a, safe))
                 : ir.CreateUDiv(a, safe);
  }
  op.out(ir.CreateSelect(by_zero, all_ones, result));
}

value smaller(instruction_lowering &op, value a, value b) {
  return op.ir.CreateBinaryIntrinsic(op.type.is_signed() ? id::smin : id::umin, a, b);
}
value larger(instruction_lowering &op, value a, value b) {
  return op.ir.CreateBinaryIntrinsic(op.type.is_signed() ? id::smax : id::umax, a, b);
}

/// Applies `operation` to each lane, as clang packs neighbouring shorts into .u16x2 and .s16x2.
void on_lanes(instruction_lowering &op, llvm::function_ref<value(value, value)> operation) {
  const unsigned width = op.type.lane().width;
  llvm::SmallVector<value, 2> results;
  for (size_t lane = 0; lane < op.type.lanes(); ++lane) {
    results.push_back(
        operation(op.ir.part(op.in(1), lane, width), op.ir.part(op.in(2), lane, width)));
  }
  op.out(op.ir.concat(results));
}

template <value (*Choose)(instruction_lowering &, value, value)>
void min_max(instruction_lowering &op) {
  const bool clamps = op.type.is_signed() && op.type.width == 32 && op.take(".relu");
  on_lanes(op, [&](value a, value b) {
    const value result = Choose(op, a, b);
    return clamps ? larger(op, result, builder::int_like(result, 0)) : result;
  });
}

void sum_of_difference(instruction_lowering &op) {
  const value a = op.in(1);
  const value b = op.in(2);
  op.out(op.ir.CreateAdd(op.in(3), op.ir.CreateSub(larger(op, a, b), smaller(op, a, b))));
}

/// dp4a and dp2a: the parts of `a` times bytes of `b`.
template <unsigned Parts> void dot_product(instruction_lowering &op) {
  builder &ir = op.ir;
  const ptx::type second = op.take_type(".u32.s32");
  const size_t first_byte = Parts == 2 ? 2 * op.require_one_of({".lo", ".hi"}) : 0;
  const auto part = [&](value word, size_t index, unsigned width, ptx::type type) {
    return ir.resize(ir.part(word, index, width), 32, type.is_signed());
  };
  value sum = op.in(3);
  for (unsigned index = 0; index < Parts; ++index) {
    sum = ir.CreateAdd(sum, ir.CreateMul(part(op.in(1), index, 32 / Parts, op.type),
                                         part(op.in(2), first_byte + index, 8, second)));
  }
  op.out(sum);
}

const table<rule> integer_rules = {
    {"add", integers, 3, 3, additive<llvm::Instruction::Add, false>},
    {"sub", integers, 3, 3, additive<llvm::Instruction::Sub, false>},
    {"addc", integer_words, 3, 3, additive<llvm::Instruction::Add, true>},
    {"subc", integer_words, 3, 3, additive<llvm::Instruction::Sub, true>},
    {"mul", integers, 3, 3, multiply<false>},
    {"mad", integers, 4, 4, multiply<false>},
    {"madc", integer_words, 4, 4, multiply<true>},
    {"mul24", ".u32.s32", 3, 3, multiply<false, 24>},
    {"mad24", ".u32.s32", 4, 4, multiply<false, 24>},
    {"div", integers, 3, 3, divide<false>},
    {"rem", integers, 3, 3, divide<true>},
    {"min", with_pairs, 3, 3, min_max<smaller>},
    {"max", with_pairs, 3, 3, min_max<larger>},
    {"add", ".u16x2.s16x2", 3, 3,
     [](auto &op) { on_lanes(op, [&](value a, value b) { return op.ir.CreateAdd(a, b); }); }},
    {"sad", integers, 4, 4, sum_of_difference},
    {"neg", signed_integers, 2, 2, [](auto &op) { op.out(op.ir.CreateNeg(op.in(1))); }},
    {"abs", signed_integers, 2, 2,
     [](auto &op) { op.out(op.ir.CreateBinaryIntrinsic(id::abs, op.in(1), op.ir.getFalse())); }},
    {"dp4a", ".u32.s32", 4, 4, dot_product<4>},
    {"dp2a", ".u32.s32", 4, 4, dot_product<2>},
};

const table<requirement> integer_requirements = {
    {"dp2a|dp4a", 61, 50},    {"madc", 0, 30},           {"mad .cc", 0, 30},
    {".cc .u64|.s64", 0, 43}, {".u16x2|.s16x2", 90, 80}, {"min|max .relu", 90, 80},
};

} // namespace
} // namespace ptxrt::cpu::lower
