// Floating-point arithmetic. The .approx instructions give the host's nearly exact results, which
// lie within the error that PTX allows.
#include "cpu/lower/core/floating_point.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;
using arithmetic::operation;
using reals = llvm::ArrayRef<value>;

constexpr std::string_view wide_types = ".f32.f64";
constexpr std::string_view all_types = ".f16.f16x2.bf16.bf16x2.f32.f64";
constexpr std::string_view up_to_single = ".f16.f16x2.bf16.bf16x2.f32";

bool is_half(const step &s) { return s.type.lane().width == 16; }

/// .ftz and .sat are for .f16 and .f32.
bool take_for_ieee(step &s, std::string_view modifier) {
  return (s.type.lane() == ptx::f16 || s.type == ptx::f32) && s.take(modifier);
}

/// Writes what `function` makes of the other operands, for each lane of the type.
void apply(step &s, result_mode how, llvm::function_ref<value(reals)> function) {
  llvm::SmallVector<llvm::SmallVector<value, 3>, 2> lanes(s.type.lanes());
  for (size_t index = 1; index < s.operands.size(); ++index) {
    const auto operand = to_reals(s.ir, s.in(index), s.type, how.flushes);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      lanes[lane].push_back(operand[lane]);
    }
  }
  s.out(from_reals(s.ir, llvm::to_vector(llvm::map_range(lanes, function)), s.type, how));
}

result_mode take_flush(step &s, rounding direction = rounding::nearest) {
  return {direction, take_for_ieee(s, ".ftz")};
}

template <operation What, bool NegatesSecond = false> void binary(step &s) {
  result_mode how = take_flush(s);
  if (is_half(s)) {
    s.take(".rn");
  } else {
    how.direction = s.take_rounding().value_or(rounding::nearest);
  }
  how.saturates = take_for_ieee(s, ".sat");
  apply(s, how, [&](reals x) {
    return compute(s.ir, What, s.type.lane(), how.direction,
                   {x[0], NegatesSecond ? s.ir.CreateFNeg(x[1]) : x[1]});
  });
}

/// .oob gives zero for a factor that is the NaN with which a tensor copy fills what is out of
/// bounds. The manual does not give its bits, which are those that others have seen on GPUs.
void clear_out_of_bounds(step &s, value a, value b) {
  builder &ir = s.ir;
  llvm::SmallVector<value, 2> results;
  for (size_t lane = 0; lane < s.type.lanes(); ++lane) {
    const auto is_fill = [&](value factor) {
      return ir.CreateICmpEQ(ir.part(factor, lane, 16), ir.getInt16(0x7FF7));
    };
    results.push_back(ir.CreateSelect(ir.CreateOr(is_fill(a), is_fill(b)), ir.getInt16(0),
                                      ir.part(s.in(0), lane, 16)));
  }
  s.out(ir.join(results));
}

void fused(step &s) {
  const bool clears = is_half(s) && s.take(".oob");
  result_mode how = clears ? result_mode{} : take_flush(s);
  how.direction = s.type.lane() == ptx::f16 ? static_cast<rounding>(s.require_one_of({".rn"}))
                                            : s.require_rounding();
  how.saturates = take_for_ieee(s, ".sat");
  how.rectifies = is_half(s) && !how.saturates && s.take(".relu");
  const value a = s.in(1);
  const value b = s.in(2);
  apply(s, how,
        [&](reals x) { return compute(s.ir, operation::fused, s.type.lane(), how.direction, x); });
  if (clears) {
    clear_out_of_bounds(s, a, b);
  }
}

/// For .f32, `inexact` may stand in for a rounding mode.
result_mode take_rounding_or(step &s, std::string_view inexact) {
  return take_flush(s, s.type == ptx::f32 && s.take(inexact) ? rounding::nearest
                                                             : s.require_rounding());
}

void divide(step &s) {
  builder &ir = s.ir;
  if (s.type == ptx::f32 && s.take(".approx")) {
    // It multiplies by a reciprocal, which is zero for a divisor past 2^126.
    apply(s, take_flush(s), [&](reals x) {
      const value is_huge =
          ir.CreateFCmpOGT(ir.CreateUnaryIntrinsic(id::fabs, x[1]), real_like(x[1], 0x1p126));
      const value zero = ir.CreateCopySign(real_like(x[1], 0), x[1]);
      return ir.CreateSelect(is_huge, ir.CreateFMul(x[0], zero), ir.CreateFDiv(x[0], x[1]));
    });
    return;
  }
  const result_mode how = take_rounding_or(s, ".full");
  apply(s, how, [&](reals x) { return compute(ir, operation::divide, s.type, how.direction, x); });
}

value inverse(builder &ir, value real, bool of_root) {
  return ir.CreateFDiv(real_like(real, 1),
                       of_root ? ir.CreateUnaryIntrinsic(id::sqrt, real) : real);
}

/// The .approx.ftz.f64 instructions see only the high word of their operand, and give only that of
/// their result.
void coarse_reciprocal(step &s, bool of_root) {
  builder &ir = s.ir;
  const auto high_word = [&](value real) {
    const value bits = ir.CreateAnd(ir.CreateBitCast(real, ir.getInt64Ty()), ~uint64_t{UINT32_MAX});
    return ir.CreateBitCast(bits, real->getType());
  };
  apply(s, {.flushes = true},
        [&](reals x) { return high_word(inverse(ir, high_word(x[0]), of_root)); });
}

void reciprocal(step &s) {
  if (s.type == ptx::f64 && s.take(".approx")) {
    s.require_one_of({".ftz"});
    coarse_reciprocal(s, false);
    return;
  }
  const result_mode how = take_rounding_or(s, ".approx");
  apply(s, how, [&](reals x) {
    return compute(s.ir, operation::divide, s.type, how.direction, {real_like(x[0], 1), x[0]});
  });
}

void square_root(step &s) {
  const result_mode how = take_rounding_or(s, ".approx");
  apply(s, how, [&](reals x) { return compute(s.ir, operation::root, s.type, how.direction, x); });
}

void reciprocal_root(step &s) {
  s.require_one_of({".approx"});
  if (s.type == ptx::f64 && s.take(".ftz")) {
    coarse_reciprocal(s, true);
    return;
  }
  apply(s, take_flush(s), [&](reals x) { return inverse(s.ir, x[0], true); });
}

template <id::ID Function> void approximate(step &s) {
  s.require_one_of({".approx"});
  result_mode how;
  if (Function == id::exp2 && s.type.lane() == ptx::bf16) {
    s.require_one_of({".ftz"});
    how.flushes = true;
  } else if (Function != id::tanh && s.type == ptx::f32) {
    how = take_flush(s);
  }
  apply(s, how, [&](reals x) { return s.ir.CreateUnaryIntrinsic(Function, x[0]); });
}

template <id::ID OfNumbers, id::ID WithNan> void extreme(step &s) {
  builder &ir = s.ir;
  const id::ID choose = s.type != ptx::f64 && s.take(".NaN") ? WithNan : OfNumbers;
  const bool by_size = s.type != ptx::f64 && s.take(".xorsign") && s.require_one_of({".abs"}) == 0;
  apply(s, take_flush(s), [&](reals x) -> value {
    if (!by_size) {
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

void negate(step &s) {
  apply(s, take_flush(s), [&](reals x) { return s.ir.CreateFNeg(x[0]); });
}

void absolute(step &s) {
  apply(s, take_flush(s), [&](reals x) { return s.ir.CreateUnaryIntrinsic(id::fabs, x[0]); });
}

void test_class(step &s) {
  // PTX counts zero as normal.
  const std::array classes = {
      llvm::fcFinite,   llvm::fcInf, ~llvm::fcNan, llvm::fcNan, llvm::fcNormal | llvm::fcZero,
      llvm::fcSubnormal};
  const size_t which =
      s.require_one_of({".finite", ".infinite", ".number", ".notanumber", ".normal", ".subnormal"});
  s.out(s.ir.createIsFPClass(s.in(1), classes[which]), ptx::pred);
}

} // namespace

std::span<const rule> float_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"add", all_types, 3, 3, binary<operation::add>},
      {"sub", all_types, 3, 3, binary<operation::add, true>},
      {"mul", all_types, 3, 3, binary<operation::multiply>},
      {"fma", all_types, 4, 4, fused},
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
      {"min", all_types, 3, 3, extreme<id::minimumnum, id::minimum>},
      {"max", all_types, 3, 3, extreme<id::maximumnum, id::maximum>},
      {"neg", all_types, 2, 2, negate},
      {"abs", all_types, 2, 2, absolute},
      {"copysign", wide_types, 3, 3, [](step &s) { s.out(s.ir.CreateCopySign(s.in(2), s.in(1))); }},
      {"testp", wide_types, 2, 2, test_class},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
