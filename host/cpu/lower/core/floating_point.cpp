#include "cpu/lower/core/floating_point.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;
using arithmetic::operation;

/// E4M3 has no infinity. Its highest exponent encodes numbers and one NaN.
constexpr ptx::type e4m3 = ptx::type_named(".e4m3x2").lane();

narrow_float format_of(ptx::type type) {
  return type == ptx::f32    ? single_format
         : type == ptx::f16  ? half_format
         : type == ptx::bf16 ? bfloat_format
         : type == ptx::tf32 ? narrow_float{8, 10}
         : type == e4m3      ? narrow_float{4, 3}
                             : narrow_float{5, 2};
}

value bits_of(builder &ir, value number) {
  return ir.CreateBitCast(number, ir.getIntNTy(number->getType()->getScalarSizeInBits()));
}

value flush_subnormal(builder &ir, value raw, ptx::type type) {
  const uint64_t sign = uint64_t{1} << (type.width - 1);
  const int fraction_bits = type == ptx::f64 ? 52 : format_of(type).fraction_bits;
  const value bits = bits_of(ir, raw);
  const value is_tiny = ir.CreateIsNull(ir.CreateAnd(bits, sign - (uint64_t{1} << fraction_bits)));
  return ir.CreateBitCast(ir.CreateSelect(is_tiny, ir.CreateAnd(bits, sign), bits), raw->getType());
}

value widen_half(builder &ir, value bits) {
  return ir.CreateFPExt(ir.CreateBitCast(bits, ir.getHalfTy()), ir.getFloatTy());
}

value widen_byte(builder &ir, value byte, ptx::type type) {
  const value high = ir.CreateShl(ir.resize(byte, 16), 8);
  if (type != e4m3) {
    return widen_half(ir, high);
  }
  const value small = widen_half(ir, ir.CreateAnd(ir.CreateAShr(high, 1), 0xBFFF));
  return ir.CreateSelect(ir.CreateICmpEQ(ir.CreateAnd(byte, 0x7F), ir.getInt8(0x7F)),
                         float_like(small, NAN), ir.CreateFMul(small, float_like(small, 256)));
}

/// `narrow_float::encode` as IR, for a double that is not NaN. The result has 32 bits.
value encode(builder &ir, value number, ptx::type type, float_modifiers mods) {
  const narrow_float format = format_of(type);
  const value is_negative = ir.CreateIsNeg(bits_of(ir, number));
  const value absolute = ir.CreateUnaryIntrinsic(id::fabs, number);
  const value too_large = float_like(number, std::ldexp(1.0, 3 - format.min_exponent()));
  const value bounded = ir.CreateSelect(ir.CreateFCmpOLT(absolute, too_large), absolute, too_large);

  constexpr int bias = 1023;
  const value min_exponent = ir.getInt64(bias + format.min_exponent());
  const value exponent =
      ir.CreateBinaryIntrinsic(id::umax, ir.CreateLShr(bits_of(ir, bounded), 52), min_exponent);
  const value scale =
      ir.CreateShl(ir.CreateSub(ir.getInt64(2 * bias + format.fraction_bits), exponent), 52);
  const value ulps = ir.CreateFMul(bounded, ir.CreateBitCast(scale, ir.getDoubleTy()));
  const bool is_nearest = mods.direction == rounding::nearest;
  const value is_away = mods.direction == rounding::down ? is_negative
                        : mods.direction == rounding::up ? ir.CreateNot(is_negative)
                                                         : ir.getInt1(is_nearest);
  const value rounded = is_nearest
                            ? ir.CreateUnaryIntrinsic(id::roundeven, ulps)
                            : ir.CreateSelect(is_away, ir.CreateUnaryIntrinsic(id::ceil, ulps),
                                              ir.CreateUnaryIntrinsic(id::floor, ulps));
  const value magnitude = ir.CreateAdd(
      ir.resize(ir.CreateShl(ir.CreateSub(exponent, min_exponent), format.fraction_bits), 32),
      ir.CreateFPToSI(rounded, ir.getInt32Ty()));

  value limit = ir.getInt32(type == e4m3 ? format.sign_bit() - 2 : format.infinity() - 1);
  if (!mods.satfinite) {
    const value overflows =
        ir.CreateOr(is_away, ir.CreateFCmpOEQ(absolute, float_like(absolute, INFINITY)));
    limit = ir.CreateAdd(limit, ir.resize(overflows, 32));
  }
  return ir.CreateOr(ir.CreateBinaryIntrinsic(id::umin, magnitude, limit),
                     ir.CreateSelect(is_negative, ir.getInt32(format.sign_bit()), ir.getInt32(0)));
}

value narrow(builder &ir, value number, ptx::type type, float_modifiers mods) {
  const bool is_plain = mods.direction == rounding::nearest && !mods.satfinite;
  const value is_nan = ir.CreateFCmpUNO(number, number);
  const value nan = ir.getIntN(type.width, format_of(type).sign_bit() - 1);
  if (type == ptx::f32 && (is_plain || number->getType()->isFloatTy())) {
    return ir.CreateSelect(is_nan, ir.CreateBitCast(nan, ir.getFloatTy()),
                           ir.CreateFPCast(number, ir.getFloatTy()));
  }
  const value rounded = type == ptx::f16 && is_plain && number->getType()->isFloatTy()
                            ? bits_of(ir, ir.CreateFPTrunc(number, ir.getHalfTy()))
                            : encode(ir, ir.CreateFPCast(number, ir.getDoubleTy()), type, mods);
  const value bits = ir.CreateSelect(is_nan, nan, ir.resize(rounded, type.width));
  return type == ptx::tf32  ? ir.CreateShl(bits, 13)
         : type == ptx::f32 ? ir.CreateBitCast(bits, ir.getFloatTy())
                            : bits;
}

value from_host_float(builder &ir, value number, ptx::type type, float_modifiers mods) {
  const value zero = float_like(number, 0);
  const value one = float_like(number, 1);
  if (mods.sat) {
    number = ir.CreateSelect(ir.CreateFCmpOGT(number, zero),
                             ir.CreateSelect(ir.CreateFCmpOLT(number, one), number, one), zero);
  }
  if (mods.relu) {
    number = ir.CreateSelect(ir.CreateFCmpUGT(number, zero), number, zero);
  }
  const value raw =
      type == ptx::f64 ? ir.CreateFPCast(number, ir.getDoubleTy()) : narrow(ir, number, type, mods);
  return mods.ftz ? flush_subnormal(ir, raw, type) : raw;
}

/// Adds doubles and sets the last bit if the sum is inexact, so that double rounding is harmless.
value sum_rounded_to_odd(builder &ir, value a, value b, rounding direction) {
  // Rounding down gives minus zero where the terms cancel.
  const value sum = direction == rounding::down ? ir.CreateFNeg(ir.CreateFSub(ir.CreateFNeg(a), b))
                                                : ir.CreateFAdd(a, b);
  const value from_b = ir.CreateFSub(sum, a);
  const value error =
      ir.CreateFAdd(ir.CreateFSub(a, ir.CreateFSub(sum, from_b)), ir.CreateFSub(b, from_b));
  const value is_inexact = ir.resize(ir.CreateFCmpONE(error, float_like(error, 0)), 64);
  const value bits = bits_of(ir, sum);
  const value overshoots =
      ir.CreateAnd(ir.CreateLShr(ir.CreateXor(bits, bits_of(ir, error)), 63), is_inexact);
  return ir.CreateBitCast(ir.CreateOr(ir.CreateSub(bits, overshoots), is_inexact), sum->getType());
}

value to_nearest(builder &ir, operation what, llvm::ArrayRef<value> x) {
  switch (what) {
  case operation::add:
    return ir.CreateFAdd(x[0], x[1]);
  case operation::multiply:
    return ir.CreateFMul(x[0], x[1]);
  case operation::fused:
    return ir.CreateIntrinsic(id::fma, {x[0]->getType()}, x);
  case operation::divide:
    return ir.CreateFDiv(x[0], x[1]);
  default:
    // LLVM would drop the step that makes NaN canonical, if it saw the root of a negative number.
    const value root = ir.CreateUnaryIntrinsic(id::sqrt, ir.CreateUnaryIntrinsic(id::fabs, x[0]));
    return ir.CreateSelect(ir.CreateFCmpOLT(x[0], float_like(root, 0)), float_like(root, NAN),
                           ir.CreateCopySign(root, x[0]));
  }
}

} // namespace

value to_host_float(builder &ir, value raw, ptx::type type, bool ftz) {
  raw = ftz ? flush_subnormal(ir, raw, type) : raw;
  if (type == ptx::bf16) {
    return ir.CreateBitCast(ir.CreateShl(ir.resize(raw, 32), 16), ir.getFloatTy());
  }
  return type == ptx::f16 ? widen_half(ir, raw) : type.width == 8 ? widen_byte(ir, raw, type) : raw;
}

llvm::SmallVector<value, 2> to_host_floats(builder &ir, value raw, ptx::type type, bool ftz) {
  if (type.lanes() == 1) {
    return {to_host_float(ir, raw, type, ftz)};
  }
  const ptx::type lane = type.lane();
  const auto half = [&](size_t index) {
    const value bits = ir.part(raw, index, lane.width);
    return to_host_float(ir, lane == ptx::f32 ? ir.CreateBitCast(bits, ir.getFloatTy()) : bits,
                         lane, ftz);
  };
  return {half(0), half(1)};
}

value from_host_floats(builder &ir, llvm::ArrayRef<value> floats, ptx::type type,
                       float_modifiers mods) {
  if (type.lanes() == 1) {
    return from_host_float(ir, floats[0], type, mods);
  }
  const auto half = [&](size_t index) {
    return ir.CreateBitCast(from_host_float(ir, floats[index], type.lane(), mods),
                            ir.getIntNTy(type.width / 2));
  };
  return ir.concat({half(0), half(1)});
}

// Double rounding is harmless if the wider format has twice the bits and two more. That holds
// neither for a fused operation nor for a sum with directed rounding, which are rounded to odd.
value compute(builder &ir, operation what, ptx::type type, rounding direction,
              llvm::ArrayRef<value> operands) {
  if (direction == rounding::nearest && (type.width > 16 || what != operation::fused)) {
    return to_nearest(ir, what, operands);
  }
  llvm::SmallVector<value, 3> wide(3, llvm::ConstantFP::get(ir.getDoubleTy(), 0.0));
  llvm::transform(operands, wide.begin(),
                  [&](value each) { return ir.CreateFPCast(each, ir.getDoubleTy()); });
  if (type == ptx::f64) {
    return ir.call(arithmetic::rounded_double, what, direction, wide[0], wide[1], wide[2]);
  }
  if (what == operation::fused) {
    return sum_rounded_to_odd(ir, ir.CreateFMul(wide[0], wide[1]), wide[2], direction);
  }
  return what == operation::add ? sum_rounded_to_odd(ir, wide[0], wide[1], direction)
                                : to_nearest(ir, what, wide);
}

} // namespace ptxrt::cpu::lower
