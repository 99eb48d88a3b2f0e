// Floating-point arithmetic. The .approx instructions give the host's nearly exact results, which
// lie within the error that PTX allows.
#include "cpu/lower/core/floating_point.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;
using arithmetic::operation;
using floats = llvm::ArrayRef<value>;

constexpr std::string_view wide_types = ".f32.f64";
constexpr std::string_view all_types = ".f16.f16x2.bf16.bf16x2.f32.f64";
constexpr std::string_view with_f32x2 = ".f16.f16x2.bf16.bf16x2.f32.f32x2.f64";
constexpr std::string_view up_to_single = ".f16.f16x2.bf16.bf16x2.f32";

bool is_half(const instruction_lowering &op) { return op.type.lane().width == 16; }

/// .ftz and .sat are for .f16 and .f32.
bool take_if_f16_or_f32(instruction_lowering &op, std::string_view modifier) {
  return (op.type.lane() == ptx::f16 || op.type.lane() == ptx::f32) && op.take(modifier);
}

/// For each lane of the type, applies `function` to the source operands, and writes the result.
void apply(instruction_lowering &op, float_modifiers mods,
           llvm::function_ref<value(floats)> function) {
  llvm::SmallVector<llvm::SmallVector<value, 3>, 2> lanes(op.type.lanes());
  for (size_t index = 1; index < op.operands.size(); ++index) {
    const auto operand = to_host_floats(op.ir, op.in(index), op.type, mods.ftz);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      lanes[lane].push_back(operand[lane]);
    }
  }
  const auto results = llvm::to_vector(llvm::map_range(lanes, function));
  // Saturation turns a NaN into zero.
  for (size_t lane = 0; !mods.sat && lane < lanes.size(); ++lane) {
    instrument_nan(op, lanes[lane], results[lane]);
  }
  op.out(from_host_floats(op.ir, results, op.type, mods));
}

float_modifiers take_flush(instruction_lowering &op, rounding direction = rounding::nearest) {
  return {direction, take_if_f16_or_f32(op, ".ftz")};
}

template <operation What, bool NegatesSecond = false> void binary(instruction_lowering &op) {
  float_modifiers mods = take_flush(op);
  if (is_half(op)) {
    op.take(".rn");
  } else {
    mods.direction = op.take_rounding().value_or(rounding::nearest);
  }
  mods.sat = take_if_f16_or_f32(op, ".sat");
  apply(op, mods, [&](floats x) {
    return compute(op.ir, What, op.type.lane(), mods.direction,
                   {x[0], NegatesSecond ? op.ir.CreateFNeg(x[1]) : x[1]});
  });
}

/// .oob gives zero for a factor that is the NaN with which a tensor copy fills what is out of
/// bounds. The manual does not give its bits, which are those that others have seen on GPUs.
void clear_out_of_bounds(instruction_lowering &op, value a, value b) {
  builder &ir = op.ir;
  llvm::SmallVector<value, 2> results;
  for (size_t lane = 0; lane < op.type.lanes(); ++lane) {
    const auto is_fill = [&](value factor) {
      return ir.CreateICmpEQ(ir.part(factor, lane, 16), ir.getInt16(0x7FF7));
    };
    results.push_back(ir.CreateSelect(ir.CreateOr(is_fill(a), is_fill(b)), ir.getInt16(0),
                                      ir.part(op.in(0), lane, 16)));
  }
  op.out(ir.concat(results));
}

void fused(instruction_lowering &op) {
  const bool clears = is_half(op) && op.take(".oob");
  float_modifiers mods = clears ? float_modifiers{} : take_flush(op);
  mods.direction = op.type.lane() == ptx::f16 ? static_cast<rounding>(op.require_one_of({".rn"}))
                                              : op.require_rounding();
  mods.sat = take_if_f16_or_f32(op, ".sat");
  mods.relu = is_half(op) && !mods.sat && op.take(".relu");
  const value a = op.in(1);
  const value b = op.in(2);
  apply(op, mods, [&](floats x) {
    return compute(op.ir, operation::fused, op.type.lane(), mods.direction, x);
  });
  if (clears) {
    clear_out_of_bounds(op, a, b);
  }
}

/// For .f32, the modifier `inexact` may replace the rounding mode.
float_modifiers take_rounding_or(instruction_lowering &op, std::string_view inexact) {
  return take_flush(op, op.type == ptx::f32 && op.take(inexact) ? rounding::nearest
                                                                : op.require_rounding());
}

void divide(instruction_lowering &op) {
  builder &ir = op.ir;
  if (op.type == ptx::f32 && op.take(".approx")) {
    // div.approx multiplies by a reciprocal, which is zero for a divisor past 2^126.
    apply(op, take_flush(op), [&](floats x) {
      const value is_huge =
          ir.CreateFCmpOGT(ir.CreateUnaryIntrinsic(id::fabs, x[1]), float_like(x[1], 0x1p126));
      const value zero = ir.CreateCopySign(float_like(x[1], 0), x[1]);
      return ir.CreateSelect(is_huge, ir.CreateFMul(x[0], zero), ir.CreateFDiv(x[0], x[1]));
    });
    return;
  }
  const float_modifiers mods = take_rounding_or(op, ".full");
  apply(op, mods,
        [&](floats x) { return compute(ir, operation::divide, op.type, mods.direction, x); });
}

value inverse(builder &ir, value number, bool of_root) {
  return ir.CreateFDiv(float_like(number, 1),
                       of_root ? ir.CreateUnaryIntrinsic(id::sqrt, number) : number);
}

/// The .approx.ftz.f64 instructions see only the high word of their operand, and give only that of
/// their result.
void coarse_reciprocal(instruction_lowering &op, bool of_root) {
  builder &ir = op.ir;
  const auto high_word = [&](value number) {
    const value bits =
        ir.CreateAnd(ir.CreateBitCast(number, ir.getInt64Ty()), ~uint64_t{UINT32_MAX});
    return ir.CreateBitCast(bits, number->getType());
  };
  apply(op, {.ftz = true},
        [&](floats x) { return high_word(inverse(ir, high_word(x[0]), of_root)); });
}

void reciprocal(instruction_lowering &op) {
  if (op.type == ptx::f64 && op.take(".approx")) {
    op.require_one_of({".ftz"});
    coarse_reciprocal(op, false);
    return;
  }
  const float_modifiers mods = take_rounding_or(op, ".approx");
  apply(op, mods, [&](floats x) {
    return compute(op.ir, operation::divide, op.type, mods.direction, {float_like(x[0], 1), x[0]});
  });
}

void square_root(instruction_lowering &op) {
  const float_modifiers mods = take_rounding_or(op, ".approx");
  apply(op, mods,
        [&](floats x) { return compute(op.ir, operation::root, op.type, mods.direction, x); });
}

void reciprocal_root(instruction_lowering &op) {
  op.require_one_of({".approx"});
  if (op.type == ptx::f64 && op.take(".ftz")) {
    coarse_reciprocal(op, true);
    return;
  }
  apply(op, take_flush(op), [&](floats x) { return inverse(op.ir, x[0], true); });
}

template <id::ID Function> void approximate(instruction_lowering &op) {
  op.require_one_of({".approx"});
  float_modifiers mods;
  if (Function == id::exp2 && op.type.lane() == ptx::bf16) {
    op.require_one_of({".ftz"});
    mods.ftz = true;
  } else if (Function != id::tanh && op.type == ptx::f32) {
    mods = take_flush(op);
  }
  apply(op, mods, [&](floats x) { return op.ir.CreateUnaryIntrinsic(Function, x[0]); });
}

template <id::ID OfNumbers, id::ID WithNan> void min_max(instruction_lowering &op) {
  builder &ir = op.ir;
  const id::ID choose = op.type != ptx::f64 && op.take(".NaN") ? WithNan : OfNumbers;
  if (op.operands.size() == 4 && op.type == ptx::f32) {
    op.require_architecture(100);
    op.require_version(88);
    const bool drops_signs = op.take(".abs");
    apply(op, take_flush(op), [&](floats x) {
      const auto input = [&](size_t index) {
        return drops_signs ? ir.CreateUnaryIntrinsic(id::fabs, x[index]) : x[index];
      };
      return ir.CreateBinaryIntrinsic(choose, ir.CreateBinaryIntrinsic(choose, input(0), input(1)),
                                      input(2));
    });
    return;
  }
  op.require_operands(3);
  const bool by_magnitude =
      op.type != ptx::f64 && op.take(".xorsign") && op.require_one_of({".abs"}) == 0;
  apply(op, take_flush(op), [&](floats x) -> value {
    if (!by_magnitude) {
      return ir.CreateBinaryIntrinsic(choose, x[0], x[1]);
    }
    const value signs = ir.CreateXor(ir.CreateBitCast(x[0], ir.getInt32Ty()),
                                     ir.CreateBitCast(x[1], ir.getInt32Ty()));
    return ir.CreateCopySign(ir.CreateBinaryIntrinsic(choose,
                                                      ir.CreateUnaryIntrinsic(id::fabs, x[0]),
                                                      ir.CreateUnaryIntrinsic(id::fabs, x[1])),
                             ir.CreateBitCast(signs, ir.getFloatTy()));
  });
}

void negate(instruction_lowering &op) {
  apply(op, take_flush(op), [&](floats x) { return op.ir.CreateFNeg(x[0]); });
}

void absolute(instruction_lowering &op) {
  apply(op, take_flush(op), [&](floats x) { return op.ir.CreateUnaryIntrinsic(id::fabs, x[0]); });
}

void test_class(instruction_lowering &op) {
  // PTX counts zero as normal.
  const std::array classes = {
      llvm::fcFinite,   llvm::fcInf, ~llvm::fcNan, llvm::fcNan, llvm::fcNormal | llvm::fcZero,
      llvm::fcSubnormal};
  const size_t which = op.require_one_of(
      {".finite", ".infinite", ".number", ".notanumber", ".normal", ".subnormal"});
  op.out(op.ir.createIsFPClass(op.in(1), classes[which]), ptx::pred);
}

const table<rule> float_rules = {
    {"add", with_f32x2, 3, 3, binary<operation::add>},
    {"sub", with_f32x2, 3, 3, binary<operation::add, true>},
    {"mul", with_f32x2, 3, 3, binary<operation::multiply>},
    {"fma", with_f32x2, 4, 4, fused},
    {"mad", wide_types, 4, 4, fused},
    {"div", wide_types, 3, 3, divide},
    {"rcp", wide_types, 2, 2, reciprocal},
    {"sqrt", wide_types, 2, 2, square_root},
    {"rsqrt", wide_types, 2, 2, reciprocal_root},
    {"sin", ".f32", 2, 2, approximate<id::sin>},
    {"cos", ".f32", 2, 2, approximate<id::cos>},
    {"lg2", ".f32", 2, 2, approximate<id::log2>},
    {"ex2", up_to_single, 2, 2, approximate<id::exp2>},
    {"tanh", up_to_single, 2, 2, approximate<id::tanh>},
    {"min", all_types, 3, 4, min_max<id::minimumnum, id::minimum>},
    {"max", all_types, 3, 4, min_max<id::maximumnum, id::maximum>},
    {"neg", all_types, 2, 2, negate},
    {"abs", all_types, 2, 2, absolute},
    {"copysign", wide_types, 3, 3,
     [](auto &op) { op.out(op.ir.CreateCopySign(op.in(2), op.in(1))); }},
    {"testp", wide_types, 2, 2, test_class},
};

const table<requirement> float_requirements = {
    {"rsqrt .ftz .f64", 0, 40},
    {"tanh", 75, 70},
    {".NaN", 80, 70},
    {".xorsign", 86, 72},
    {".oob", 90, 81},
    {".f32x2", 100, 86},
    {"add|sub|mul|fma .f16|.f16x2", 53, 42},
    {"neg .f16|.f16x2", 53, 60},
    {"abs .f16|.f16x2", 53, 65},
    {"ex2 .f16|.f16x2", 75, 70},
    {"min|max .f16|.f16x2", 80, 70},
    {"add|sub|mul|ex2|tanh .bf16|.bf16x2", 90, 78},
};

} // namespace
} // namespace ptxrt::cpu::lower
