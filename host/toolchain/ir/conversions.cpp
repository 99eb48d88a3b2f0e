#include "toolchain/ir/conversions.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

/// `cvt` with a rounding mode that LLVM's own instructions lack.
value convert_in_ptx(helper &out, std::string_view rounding, const value &from,
                     const value_type &to) {
  const std::string opcode = fmt::format("cvt.{}.{}.{}", rounding, to.mangled(),
                                         from.type.is_integer() ? "s64" : from.type.mangled());
  const value_type held_in = to.is_narrow() ? value_type::integer(16) : to;
  return out.cast("bitcast", out.inline_ptx(opcode, held_in, {from}), to);
}

/// Rounds to odd, which keeps a second rounding right.
value bits_of_float(helper &out, const value &from) {
  const value_type word = value_type::integer(32);
  if (from.type.element == "float") {
    return out.cast("bitcast", from, word);
  }
  const value truncated = convert_in_ptx(out, "rz", from, {"float"});
  const value is_inexact = out.compare("fcmp one", out.cast("fpext", truncated, from.type), from);
  const value bits = out.cast("bitcast", truncated, word);
  return out.binary("or", bits, out.cast("zext", is_inexact, word));
}

value round_to_bfloat(helper &out, const value &from) {
  const std::string &rounding = out.does().rounding;
  const value bits = bits_of_float(out, from);
  const auto high_half = [&](const value &word) {
    return out.binary("lshr", word, word.integer(16));
  };
  value bias = bits.integer(0);
  if (rounding == "rn") {
    bias = out.binary("add", out.binary("and", high_half(bits), bits.integer(1)),
                      bits.integer(0x7fff));
  } else if (rounding != "rz") {
    const value grows = out.compare(rounding == "rp" ? "icmp sge" : "icmp slt", bits, bias);
    bias = out.select(grows, bits.integer(0xffff), bias);
  }
  const value rounded = high_half(out.binary("add", bits, bias));
  const value quiet_nan = out.binary("or", high_half(bits), bits.integer(0x40));
  const value chosen = out.select(out.compare("fcmp uno", from, from), quiet_nan, rounded);
  return out.cast("bitcast", out.resize(chosen, 16, false), {"bfloat"});
}

/// 2 to the power of `exponent`, an i32 that is not negative, or else the type's largest power.
value power_of_two(helper &out, const value &exponent, const value_type &type) {
  const bool is_float = type.element == "float";
  const value bias = exponent.integer(is_float ? 127 : 1023);
  const value biased = out.binary("add", out.intrinsic("umin", {exponent, bias}), bias);
  const value word = out.resize(biased, type.bits(), false);
  return out.cast("bitcast", out.binary("shl", word, word.integer(is_float ? 23 : 52)), type);
}

} // namespace

helper::values write_fpext(helper &out) {
  value x = out.parameter(0);
  if (x.type.element == "bfloat") {
    const value bits = out.resize(out.cast("bitcast", x, value_type::integer(16)), 32, false);
    x = out.cast("bitcast", out.binary("shl", bits, bits.integer(16)), {"float"});
  }
  return {out.cast("fpext", x, out.result_type())};
}

helper::values write_fptrunc(helper &out) {
  const std::string &rounding = out.does().rounding;
  if (out.result_type().element == "bfloat") {
    return {round_to_bfloat(out, out.parameter(0))};
  }
  return {rounding == "rn" ? out.cast("fptrunc", out.parameter(0), out.result_type())
                           : convert_in_ptx(out, rounding, out.parameter(0), out.result_type())};
}

// The leading bits are converted and then scaled. The lowest of them also stands for all that were
// dropped, so the result is rounded once.
helper::values write_integer_to_float(helper &out) {
  const operation &does = out.does();
  const value_type &result = out.result_type();
  const uint32_t width = does.parameters[0].bits();
  if (width <= 64 && does.rounding == "rn" && result.element != "bfloat") {
    return {out.cast(does.name, out.parameter(0), result)};
  }
  const bool is_signed = does.name == "sitofp";
  const value x = out.resize(out.parameter(0), std::max(width, 64U), is_signed);
  const value no = {value_type::integer(1), "false"};
  const value magnitude = is_signed ? out.intrinsic("abs", {x, no}) : x;

  // For a narrow result, the float on the way must be exact.
  const int kept_bits = result.is_narrow() ? 24 : 63;
  const value zeros = out.resize(out.intrinsic("ctlz", {magnitude, no}), 32, false);
  const value shift = out.intrinsic("usub.sat", {zeros.integer(x.type.bits() - kept_bits), zeros});
  const value wide_shift = out.resize(shift, x.type.bits(), false);
  const value kept = out.binary("lshr", magnitude, wide_shift);
  const value is_inexact = out.compare("icmp ne", out.binary("shl", kept, wide_shift), magnitude);
  const value sticky_bit = out.resize(is_inexact, 64, false);
  value leading = out.binary("or", out.resize(kept, 64, false), sticky_bit);
  if (is_signed) {
    const value negated = out.binary("sub", leading.integer(0), leading);
    leading = out.select(out.compare("icmp slt", x, x.integer(0)), negated, leading);
  }

  const value_type carrier = result.is_narrow() ? value_type{"float"} : result;
  const value converted = does.rounding == "rn"
                              ? out.cast("sitofp", leading, carrier)
                              : convert_in_ptx(out, does.rounding, leading, carrier);
  const value scaled =
      out.apply("fmul", carrier, {converted, power_of_two(out, shift, carrier)}, does.rounding);
  return {result.is_narrow() ? out.apply("fptrunc", result, {scaled}, does.rounding) : scaled};
}

// A wide result always saturates, as the device's own conversions do.
helper::values write_float_to_integer(helper &out) {
  const std::string &name = out.does().name;
  const value_type &result = out.result_type();
  if (result.bits() <= 64) {
    const value x = out.parameter(0);
    const std::string intrinsic =
        fmt::format("llvm.{}.{}.{}", name, result.mangled(), x.type.mangled());
    return {name.ends_with(".sat") ? out.call(intrinsic, result, {x}) : out.cast(name, x, result)};
  }
  const bool is_signed = name.starts_with("fptosi");
  const value x = out.cast("fpext", out.parameter(0), {"double"});
  const value size = out.intrinsic("fabs", {x});
  const value bits = out.cast("bitcast", size, value_type::integer(64));
  const value biased = out.binary("lshr", bits, bits.integer(52));
  const value fraction = out.binary("and", bits, bits.integer((int64_t{1} << 52) - 1));
  const value significand = out.binary("or", fraction, bits.integer(int64_t{1} << 52));

  // Each is poison outside its range, where it is not selected.
  const auto widen = [&](const value &word) { return out.resize(word, result.bits(), false); };
  const value small = widen(out.cast("fptoui", size, bits.type));
  const value shift = widen(out.binary("sub", biased, bits.integer(1023 + 52)));
  const value large = out.binary("shl", widen(significand), shift);
  const value magnitude =
      out.select(out.compare("icmp ult", biased, bits.integer(1023 + 64)), small, large);

  const value zero = magnitude.integer(0);
  const int64_t limit = std::min<int64_t>(1023 + result.bits() - (is_signed ? 1 : 0), 2047);
  const value overflows = out.compare("icmp uge", biased, bits.integer(limit));
  if (!is_signed) {
    const value clamped = out.select(overflows, zero.integer(-1), magnitude);
    return {out.select(out.compare("fcmp ogt", x, x.real(0)), clamped, zero)};
  }
  const value largest = out.binary("lshr", zero.integer(-1), zero.integer(1));
  const value smallest = out.binary("xor", largest, zero.integer(-1));
  const value positive = out.select(overflows, largest, magnitude);
  const value negative = out.select(overflows, smallest, out.binary("sub", zero, magnitude));
  const value others = out.select(out.compare("fcmp olt", x, x.real(0)), negative, zero);
  return {out.select(out.compare("fcmp ogt", x, x.real(0)), positive, others)};
}

} // namespace ptxrt::toolchain::ir
