#include "toolchain/ir/wide_integers.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

value without_sign(helper &out, const value &x) {
  return out.intrinsic("abs", {x, {value_type::integer(1), "false"}});
}

} // namespace

// Long division, a bit at a time. The two shortcuts also fold for constants and extended operands.
helper::values write_udiv(helper &out) {
  const value no = {value_type::integer(1), "false"};
  const value dividend_zeros = out.intrinsic("ctlz", {out.parameter(0), no});
  const value divisor_zeros = out.intrinsic("ctlz", {out.parameter(1), no});
  const value low_zeros = out.intrinsic("cttz", {out.parameter(1), no});
  const value gap = out.intrinsic("usub.sat", {divisor_zeros, dividend_zeros});
  out.add_text(fmt::format(R"(  %below = sub {0} %1, 1
  %common = and {0} %1, %below
  %is_power = icmp eq {0} %common, 0
  %shifted = lshr {0} %0, {1}
  br i1 %is_power, label %done, label %measure
measure:
  %both = or {0} %0, %1
  %high = lshr {0} %both, 64
  %is_small = icmp eq {0} %high, 0
  br i1 %is_small, label %small, label %align
small:
  %dividend = trunc {0} %0 to i64
  %divisor = trunc {0} %1 to i64
  %narrow = udiv i64 %dividend, %divisor
  %widened = zext i64 %narrow to {0}
  br label %done
align:
  %aligned = shl {0} %1, {2}
  %steps = trunc {0} {2} to i32
  br label %loop
loop:
  %rest = phi {0} [ %0, %align ], [ %next_rest, %loop ]
  %multiple = phi {0} [ %aligned, %align ], [ %next_multiple, %loop ]
  %digits = phi {0} [ 0, %align ], [ %next_digits, %loop ]
  %left = phi i32 [ %steps, %align ], [ %next_left, %loop ]
  %fits = icmp uge {0} %rest, %multiple
  %taken = select i1 %fits, {0} %multiple, {0} 0
  %next_rest = sub {0} %rest, %taken
  %next_multiple = lshr {0} %multiple, 1
  %digit = zext i1 %fits to {0}
  %doubled = shl {0} %digits, 1
  %next_digits = or {0} %doubled, %digit
  %next_left = sub i32 %left, 1
  %is_last = icmp eq i32 %left, 0
  br i1 %is_last, label %done, label %loop
done:
  %quotient = phi {0} [ %shifted, %entry ], [ %widened, %small ], [ %next_digits, %loop ]
)",
                           out.result_type().text(), low_zeros.name, gap.name));
  return {{out.result_type(), "%quotient"}};
}

helper::values write_sdiv(helper &out) {
  const value dividend = out.parameter(0);
  const value divisor = out.parameter(1);
  const value quotient = out.apply("udiv", out.result_type(),
                                   {without_sign(out, dividend), without_sign(out, divisor)});
  const value zero = quotient.integer(0);
  const value signs_differ = out.compare("icmp slt", out.binary("xor", dividend, divisor), zero);
  return {out.select(signs_differ, out.binary("sub", zero, quotient), quotient)};
}

helper::values write_remainder(helper &out) {
  const value quotient =
      out.apply(out.does().name == "srem" ? "sdiv" : "udiv", out.result_type(), out.parameters());
  return {out.binary("sub", out.parameter(0), out.binary("mul", quotient, out.parameter(1)))};
}

helper::values write_smul_with_overflow(helper &out) {
  const uint32_t bits = out.result_type().bits();
  const value left = out.resize(out.parameter(0), 2 * bits, true);
  const value exact = out.binary("mul", left, out.resize(out.parameter(1), 2 * bits, true));
  const value product = out.resize(exact, bits, true);
  return {product, out.compare("icmp ne", out.resize(product, 2 * bits, true), exact)};
}

helper::values write_fixed_point_division(helper &out) {
  const bool is_signed = out.does().name.starts_with('s');
  const uint32_t bits = out.result_type().bits();
  const uint32_t wide_bits = std::max(2 * bits, 128U);
  const auto widen = [&](const value &x) { return out.resize(x, wide_bits, is_signed); };
  const value dividend = widen(out.parameter(0));
  const value scaled = out.binary("shl", dividend, widen(out.parameter(2)));
  value quotient =
      out.apply(is_signed ? "sdiv" : "udiv", scaled.type, {scaled, widen(out.parameter(1))});
  if (out.does().name.ends_with(".sat")) {
    const value largest = out.binary("lshr", quotient.integer(-1),
                                     quotient.integer(wide_bits - bits + (is_signed ? 1 : 0)));
    quotient = out.intrinsic(is_signed ? "smin" : "umin", {quotient, largest});
    if (is_signed) {
      quotient = out.intrinsic("smax", {quotient, out.binary("xor", largest, largest.integer(-1))});
    }
  }
  return {out.resize(quotient, bits, is_signed)};
}

} // namespace ptxrt::toolchain::ir
