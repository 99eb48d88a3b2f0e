// cvt, between any two scalar types, and to and from the packed ones.
#include "cpu/lower/core/floating_point.hpp"
#include "cpu/lower/instructions/special_registers.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;

constexpr std::string_view convertible = ".u8.u16.u32.u64.s8.s16.s32.s64.f16.bf16.f32.f64";

/// .sat is illegal where it could change nothing, and with .bf16.
bool take_saturation(instruction_lowering &op, ptx::type from) {
  const bool always_fits = from.is_integer() && op.type.is_integer() &&
                           (from == op.type || (from.width < op.type.width &&
                                                (op.type.is_signed() || !from.is_signed())));
  return !always_fits && from != ptx::bf16 && op.type != ptx::bf16 && op.take(".sat");
}

value between_integers(instruction_lowering &op, value source, ptx::type from) {
  builder &ir = op.ir;
  if (take_saturation(op, from)) {
    const unsigned wide = 2 * std::max(from.width, op.type.width);
    source =
        ir.clamp(ir.resize(source, wide, from.is_signed()), op.type.width, op.type.is_signed());
  }
  return ir.resize(source, op.type.width, from.is_signed());
}

value round_to_integral(instruction_lowering &op, value number, size_t mode) {
  constexpr std::array functions = {id::roundeven, id::trunc, id::floor, id::ceil};
  return op.ir.CreateUnaryIntrinsic(functions[mode], number);
}

value float_to_integer(instruction_lowering &op, value number, ptx::type from) {
  builder &ir = op.ir;
  take_saturation(op, from); // The result is clamped with or without it.
  const value integral =
      round_to_integral(op, number, op.require_one_of({".rni", ".rzi", ".rmi", ".rpi"}));
  const value clamped = ir.CreateIntrinsic(op.type.is_signed() ? id::fptosi_sat : id::fptoui_sat,
                                           {op.type_of(op.type), number->getType()}, {integral});
  if (from != ptx::f64 && op.type.width != 64) {
    return clamped;
  }
  return ir.CreateSelect(ir.CreateFCmpUNO(number, number),
                         ir.getInt(llvm::APInt::getSignMask(op.type.width)), clamped);
}

value integer_to_float(instruction_lowering &op, value source, ptx::type from, rounding direction) {
  builder &ir = op.ir;
  const auto cast = [&](value integer, llvm::Type *to) {
    return from.is_signed() ? ir.CreateSIToFP(integer, to) : ir.CreateUIToFP(integer, to);
  };
  if (direction == rounding::nearest && op.type.width != 16) {
    return cast(source, op.type_of(op.type));
  }
  if (from.width < 64) {
    return cast(source, ir.getDoubleTy());
  }
  // Each half is exact in a double.
  const value high = cast(ir.part(source, 1, 32), ir.getDoubleTy());
  const value low = ir.CreateUIToFP(ir.part(source, 0, 32), ir.getDoubleTy());
  return compute(ir, arithmetic::operation::fused, op.type, direction,
                 {high, float_like(high, 0x1p32), low});
}

/// .relu and .satfinite, which go with rounding to nearest or to zero.
void take_limits(instruction_lowering &op, float_modifiers &mods) {
  if (mods.direction <= rounding::zero && !mods.ftz && !mods.sat) {
    mods.relu = op.take(".relu");
    mods.satfinite = op.take(".satfinite");
  }
}

value to_float(instruction_lowering &op, value source, ptx::type from, bool ftz) {
  float_modifiers mods = {.sat = take_saturation(op, from)};
  if (from.is_integer()) {
    mods.direction = op.require_rounding();
    source = integer_to_float(op, source, from, mods.direction);
  } else if (from == op.type) {
    const std::optional<size_t> mode = op.take_one_of({".rni", ".rzi", ".rmi", ".rpi"});
    source = mode ? round_to_integral(op, source, *mode) : source;
  } else if (from.width > op.type.width) {
    mods.direction = op.require_rounding();
  } else if (from == ptx::bf16 || op.type == ptx::bf16) {
    mods.direction = op.take_rounding().value_or(rounding::nearest);
  }
  if (from == ptx::f32 && op.type.width == 16 && !ftz) {
    take_limits(op, mods);
  }
  mods.ftz = ftz && op.type == ptx::f32;
  return from_host_floats(op.ir, source, op.type, mods);
}

void convert(instruction_lowering &op) {
  const ptx::type from = op.take_type(convertible);
  const type_check check =
      from == ptx::bf16 || op.type == ptx::bf16 ? type_check::strict : type_check::relaxed;
  const bool ftz = (from == ptx::f32 || op.type == ptx::f32) && op.take(".ftz");
  const value special =
      op.type.is_integer() ? read_special_register(op, op.operands[1], from, check) : nullptr;
  value source = special != nullptr ? special : op.read(op.operands[1], from, check);
  if (from.is_float()) {
    source = to_host_float(op.ir, source, from, ftz && from == ptx::f32);
  }
  op.out(op.type.is_float() ? to_float(op, source, from, ftz)
         : from.is_float()  ? float_to_integer(op, source, from)
                            : between_integers(op, source, from),
         op.type, check);
}

/// Converts two .f32 values, of which the first goes to the high lane, or another packed pair.
void convert_to_pair(instruction_lowering &op) {
  const bool to_bytes = op.type.width == 16;
  const ptx::type from = op.take_type(to_bytes                     ? ".f32.f16x2"
                                      : op.type.lane() == ptx::f16 ? ".f32.e4m3x2.e5m2x2"
                                                                   : ".f32");
  op.require_operands(from == ptx::f32 ? 3 : 2);
  float_modifiers mods;
  if (from == ptx::f32 && !to_bytes) {
    mods.direction = static_cast<rounding>(op.require_one_of({".rn", ".rz"}));
    take_limits(op, mods);
  } else {
    op.require_one_of({".rn"});
    mods.relu = op.take(".relu");
    mods.satfinite = to_bytes && op.require_one_of({".satfinite"}) == 0;
  }
  op.out(from_host_floats(op.ir,
                          from == ptx::f32
                              ? llvm::SmallVector<value, 2>{op.in(2, from), op.in(1, from)}
                              : to_host_floats(op.ir, op.in(1, from), from, false),
                          op.type, mods));
}

void convert_to_tensor_float(instruction_lowering &op) {
  value number = op.ir.CreateFPExt(op.in(1, op.take_type(".f32")), op.ir.getDoubleTy());
  float_modifiers mods;
  if (const size_t mode = op.require_one_of({".rn", ".rz", ".rna"}); mode == 2) {
    // A nudge far below a float's last bit sends ties away from zero.
    number = op.ir.CreateFMul(number, float_like(number, 1 + 0x1p-40));
    mods.satfinite = op.take(".satfinite");
  } else {
    mods.direction = static_cast<rounding>(mode);
    mods.relu = op.take(".relu");
  }
  op.out(from_host_floats(op.ir, number, op.type, mods));
}

/// Shifts two clamped integers into the low end of operand 3.
void pack(instruction_lowering &op) {
  builder &ir = op.ir;
  op.require_one_of({".sat"});
  op.take_type(".s32");
  const bool fills = op.type.width == 16;
  op.require_operands(fills ? 3 : 4);
  const auto clamped = [&](size_t index) {
    return ir.resize(ir.clamp(op.in(index, ptx::s32), op.type.width, op.type.is_signed()),
                     op.type.width);
  };
  const value pair = ir.resize(ir.concat({clamped(2), clamped(1)}), 32);
  op.out(fills ? pair
               : ir.CreateOr(pair, ir.CreateShl(op.in(3, op.take_type(".b32")), 2 * op.type.width)),
         ptx::u32);
}

const table<rule> conversion_rules = {
    {"cvt", convertible, 2, 2, convert},
    {"cvt", ".f16x2.bf16x2.e4m3x2.e5m2x2", 2, 3, convert_to_pair},
    {"cvt", ".tf32", 2, 2, convert_to_tensor_float},
    {"cvt.pack", ".u2.u4.u8.u16.s2.s4.s8.s16", 3, 4, pack},
};

const table<requirement> conversion_requirements = {
    {"cvt.pack", 72, 65},
    {".u2|.s2|.u4|.s4", 75, 65},
    {"cvt .f16x2", 80, 70},
    {"cvt .f32.bf16", 80, 71},
    {"cvt .f32.bf16 .ftz", 90, 78},
    {"cvt .bf16 .u8|.u16|.u32|.u64|.s8|.s16|.s32|.s64|.f16|.f64|.bf16.bf16", 90, 78},
    {"cvt .tf32 .rn|.rz", 90, 78},
    {"cvt .f16|.bf16|.f16x2.f32|.bf16x2|.tf32 .satfinite", 70, 81},
    {".e4m3x2|.e5m2x2", 89, 78},
};

} // namespace
} // namespace ptxrt::cpu::lower
