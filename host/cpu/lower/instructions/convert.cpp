// cvt, between any two scalar types, and to and from the packed ones.
#include "cpu/lower/core/floating_point.hpp"
#include "cpu/lower/instructions/special_registers.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;

constexpr std::string_view convertible = ".u8.u16.u32.u64.s8.s16.s32.s64.f16.bf16.f32.f64";

/// .sat is illegal where it could change nothing, and with .bf16.
bool take_saturation(step &s, ptx::type from) {
  const bool always_fits =
      from.is_integer() && s.type.is_integer() &&
      (from == s.type || (from.width < s.type.width && (s.type.is_signed() || !from.is_signed())));
  return !always_fits && from != ptx::bf16 && s.type != ptx::bf16 && s.take(".sat");
}

value between_integers(step &s, value source, ptx::type from) {
  builder &ir = s.ir;
  if (take_saturation(s, from)) {
    const unsigned room = 2 * std::max(from.width, s.type.width);
    source = ir.clamp(ir.resize(source, room, from.is_signed()), s.type.width, s.type.is_signed());
  }
  return ir.resize(source, s.type.width, from.is_signed());
}

value round_to_integral(step &s, value real, size_t mode) {
  constexpr std::array functions = {id::roundeven, id::trunc, id::floor, id::ceil};
  return s.ir.CreateUnaryIntrinsic(functions[mode], real);
}

value real_to_integer(step &s, value real, ptx::type from) {
  builder &ir = s.ir;
  take_saturation(s, from); // The result is clamped with or without it.
  const value integral =
      round_to_integral(s, real, s.require_one_of({".rni", ".rzi", ".rmi", ".rpi"}));
  const value clamped = ir.CreateIntrinsic(s.type.is_signed() ? id::fptosi_sat : id::fptoui_sat,
                                           {s.type_of(s.type), real->getType()}, {integral});
  if (from != ptx::f64 && s.type.width != 64) {
    return clamped;
  }
  return ir.CreateSelect(ir.CreateFCmpUNO(real, real),
                         ir.getInt(llvm::APInt::getSignMask(s.type.width)), clamped);
}

value integer_to_real(step &s, value source, ptx::type from, rounding direction) {
  builder &ir = s.ir;
  const auto cast = [&](value integer, llvm::Type *to) {
    return from.is_signed() ? ir.CreateSIToFP(integer, to) : ir.CreateUIToFP(integer, to);
  };
  if (direction == rounding::nearest && s.type.width != 16) {
    return cast(source, s.type_of(s.type));
  }
  if (from.width < 64) {
    return cast(source, ir.getDoubleTy());
  }
  // Each half is exact in a double.
  const value high = cast(ir.part(source, 1, 32), ir.getDoubleTy());
  const value low = ir.CreateUIToFP(ir.part(source, 0, 32), ir.getDoubleTy());
  return compute(ir, arithmetic::operation::fused, s.type, direction,
                 {high, real_like(high, 0x1p32), low});
}

/// .relu and .satfinite, which go with rounding to nearest or to zero.
void take_limits(step &s, result_mode &how) {
  if (how.direction <= rounding::zero && !how.flushes && !how.saturates) {
    how.rectifies = s.take(".relu");
    how.stays_finite = s.take(".satfinite");
  }
}

value to_float(step &s, value source, ptx::type from, bool flushes) {
  result_mode how = {.saturates = take_saturation(s, from)};
  if (from.is_integer()) {
    how.direction = s.require_rounding();
    source = integer_to_real(s, source, from, how.direction);
  } else if (from == s.type) {
    const std::optional<size_t> mode = s.take_one_of({".rni", ".rzi", ".rmi", ".rpi"});
    source = mode ? round_to_integral(s, source, *mode) : source;
  } else if (from.width > s.type.width) {
    how.direction = s.require_rounding();
  } else if (from == ptx::bf16 || s.type == ptx::bf16) {
    how.direction = s.take_rounding().value_or(rounding::nearest);
  }
  if (from == ptx::f32 && s.type.width == 16 && !flushes) {
    take_limits(s, how);
  }
  how.flushes = flushes && s.type == ptx::f32;
  return from_reals(s.ir, source, s.type, how);
}

void convert(step &s) {
  const ptx::type from = s.take_type(convertible);
  const fit width = from == ptx::bf16 || s.type == ptx::bf16 ? fit::exact : fit::or_wider;
  const bool flushes = (from == ptx::f32 || s.type == ptx::f32) && s.take(".ftz");
  const value special =
      s.type.is_integer() ? read_special_register(s, s.operands[1], from, width) : nullptr;
  value source = special != nullptr ? special : s.read(s.operands[1], from, width);
  if (from.is_float()) {
    source = to_real(s.ir, source, from, flushes && from == ptx::f32);
  }
  s.out(s.type.is_float() ? to_float(s, source, from, flushes)
        : from.is_float() ? real_to_integer(s, source, from)
                          : between_integers(s, source, from),
        s.type, width);
}

/// From two of .f32, of which the first goes to the high lane, or from another pair.
void convert_to_pair(step &s) {
  const bool to_bytes = s.type.width == 16;
  const ptx::type from = s.take_type(to_bytes                    ? ".f32.f16x2"
                                     : s.type.lane() == ptx::f16 ? ".f32.e4m3x2.e5m2x2"
                                                                 : ".f32");
  s.require_operands(from == ptx::f32 ? 3 : 2);
  result_mode how;
  if (from == ptx::f32 && !to_bytes) {
    how.direction = static_cast<rounding>(s.require_one_of({".rn", ".rz"}));
    take_limits(s, how);
  } else {
    s.require_one_of({".rn"});
    how.rectifies = s.take(".relu");
    how.stays_finite = to_bytes && s.require_one_of({".satfinite"}) == 0;
  }
  s.out(from_reals(s.ir,
                   from == ptx::f32 ? llvm::SmallVector<value, 2>{s.in(2, from), s.in(1, from)}
                                    : to_reals(s.ir, s.in(1, from), from, false),
                   s.type, how));
}

void convert_to_tensor_float(step &s) {
  value real = s.ir.CreateFPExt(s.in(1, s.take_type(".f32")), s.ir.getDoubleTy());
  result_mode how;
  if (const size_t mode = s.require_one_of({".rn", ".rz", ".rna"}); mode == 2) {
    // A nudge far below a float's last bit sends ties away from zero.
    real = s.ir.CreateFMul(real, real_like(real, 1 + 0x1p-40));
    how.stays_finite = s.take(".satfinite");
  } else {
    how.direction = static_cast<rounding>(mode);
    how.rectifies = s.take(".relu");
  }
  s.out(from_reals(s.ir, real, s.type, how));
}

/// Two clamped integers go in at the low end of operand 3.
void pack(step &s) {
  builder &ir = s.ir;
  s.require_one_of({".sat"});
  s.take_type(".s32");
  const bool fills = s.type.width == 16;
  s.require_operands(fills ? 3 : 4);
  const auto clamped = [&](size_t index) {
    return ir.resize(ir.clamp(s.in(index, ptx::s32), s.type.width, s.type.is_signed()),
                     s.type.width);
  };
  const value pair = ir.resize(ir.join({clamped(2), clamped(1)}), 32);
  s.out(fills ? pair
              : ir.CreateOr(pair, ir.CreateShl(s.in(3, s.take_type(".b32")), 2 * s.type.width)),
        ptx::u32);
}

} // namespace

std::span<const rule> conversion_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"cvt", convertible, 2, 2, convert},
      {"cvt", ".f16x2.bf16x2.e4m3x2.e5m2x2", 2, 3, convert_to_pair},
      {"cvt", ".tf32", 2, 2, convert_to_tensor_float},
      {"cvt.pack", ".u2.u4.u8.u16.s2.s4.s8.s16", 3, 4, pack},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
