#include "toolchain/ir/maths.hpp"

#include <fmt/core.h>
#include <limits>
#include <numbers>
#include <set>

namespace ptxrt::toolchain::ir {
namespace {

/// Not by C's own name, which the module may define by way of the very intrinsic.
value call_library(helper &out, std::string_view name, const helper::values &arguments) {
  const value_type &type = arguments[0].type;
  return out.call(fmt::format("{}{}{}", out.options().uses_libdevice ? "__nv_" : "__ptxrt_", name,
                              type.element == "float" ? "f" : ""),
                  type, arguments);
}

/// The operations that LLVM has no directed form of, but PTX has.
std::optional<value> with_directed_rounding(helper &out) {
  static const std::map<std::string_view, std::string_view> opcodes = {
      {"fadd", "add"}, {"fsub", "sub"},    {"fmul", "mul"}, {"fdiv", "div"},
      {"fma", "fma"},  {"fmuladd", "fma"}, {"sqrt", "sqrt"}};
  const operation &does = out.does();
  if (does.rounding == "rn") {
    return std::nullopt;
  }
  if (does.name == "rint" || does.name == "nearbyint") {
    const char *const away = does.rounding == "rp" ? "ceil" : "floor";
    return out.intrinsic(does.rounding == "rz" ? "trunc" : away, out.parameters());
  }
  const auto opcode = opcodes.find(does.name);
  if (opcode == opcodes.end()) {
    return std::nullopt;
  }
  return out.inline_ptx(
      fmt::format("{}.{}.{}", opcode->second, does.rounding, out.result_type().mangled()),
      out.result_type(), out.parameters());
}

} // namespace

helper::values write_library_call(helper &out) {
  const std::string &name = out.does().name;
  return {call_library(out, name == "frem" ? "fmod" : name, out.parameters())};
}

helper::values write_basic_operation(helper &out) {
  if (const std::optional<value> directed = with_directed_rounding(out)) {
    return {*directed};
  }
  const std::string &name = out.does().name;
  if (name.starts_with("fcmp.")) {
    return {out.compare("fcmp " + name.substr(5), out.parameter(0), out.parameter(1))};
  }
  if (name == "fneg") {
    return {out.emit(out.result_type(), "fneg " + out.parameter(0).text())};
  }
  if (name == "fadd" || name == "fsub" || name == "fmul" || name == "fdiv") {
    return {out.binary(name, out.parameter(0), out.parameter(1))};
  }
  return {out.intrinsic(name, out.parameters())};
}

helper::values write_approximation(helper &out) {
  return {out.call(fmt::format("llvm.nvvm.{}.f", out.does().name), out.result_type(),
                   out.parameters())};
}

helper::values write_ldexp(helper &out) {
  value exponent = out.parameter(1);
  if (exponent.type.bits() > 32) {
    // Any exponent of this size already gives zero or infinity.
    exponent = out.intrinsic("smin", {exponent, exponent.integer(1 << 20)});
    exponent = out.intrinsic("smax", {exponent, exponent.integer(-(1 << 20))});
  }
  return {call_library(out, "ldexp", {out.parameter(0), out.resize(exponent, 32, true)})};
}

helper::values write_frexp(helper &out) {
  const value slot = out.emit({"ptr"}, "alloca i32");
  const value fraction = call_library(out, "frexp", {out.parameter(0), slot});
  const value exponent = out.emit(value_type::integer(32), "load i32, " + slot.text());
  return {fraction, out.resize(exponent, out.does().results.at(1).bits(), true)};
}

helper::values write_modf(helper &out) {
  const value x = out.parameter(0);
  const value whole = out.intrinsic("trunc", {x});
  // The difference would be NaN for an infinity.
  const value is_whole = out.compare("fcmp oeq", x, whole);
  const value fraction = out.select(is_whole, x.real(0), out.binary("fsub", x, whole));
  return {out.intrinsic("copysign", {fraction, x}), whole};
}

helper::values write_sincos(helper &out) {
  return {call_library(out, "sin", out.parameters()), call_library(out, "cos", out.parameters())};
}

helper::values write_sincospi(helper &out) {
  const value x = out.parameter(0);
  const auto nearest = [&](const value &number, double scale) {
    return out.intrinsic("rint", {out.binary("fmul", number, x.real(scale))});
  };
  // Both reductions are exact: first to [-1, 1], and then to [-1/4, 1/4].
  const value in_period = out.intrinsic("fma", {nearest(x, 0.5), x.real(-2), x});
  const value quadrant = nearest(in_period, 2);
  const value rest = out.intrinsic("fma", {quadrant, x.real(-0.5), in_period});
  const value angle = out.binary("fmul", rest, x.real(std::numbers::pi));
  const value sine = call_library(out, "sin", {angle});
  const value cosine = call_library(out, "cos", {angle});

  const value distance = out.intrinsic("fabs", {quadrant});
  const value is_odd = out.compare("fcmp oeq", distance, x.real(1));
  const value even_sign = out.binary("fsub", x.real(1), distance);
  const value sign = out.select(is_odd, quadrant, even_sign);
  const value sinpi = out.binary("fmul", sign, out.select(is_odd, cosine, sine));
  const value minus_sine = out.emit(x.type, "fneg " + sine.text());
  const value cospi = out.binary("fmul", sign, out.select(is_odd, minus_sine, cosine));
  // By IEEE 754, a zero of the sine has the sign of x, and one of the cosine is positive.
  const value is_zero = out.compare("fcmp oeq", sinpi, x.real(0));
  return {out.select(is_zero, out.intrinsic("copysign", {x.real(0), x}), sinpi),
          out.binary("fadd", cospi, x.real(0))};
}

// By squaring, as compiler-rt does for the host. A constant exponent unrolls the loop.
helper::values write_powi(helper &out) {
  const value exponent = out.parameter(1);
  const value magnitude = out.intrinsic("abs", {exponent, {value_type::integer(1), "false"}});
  out.add_text(fmt::format(R"(  br label %loop
loop:
  %product = phi {0} [ 1.0, %entry ], [ %next_product, %loop ]
  %power = phi {0} [ %0, %entry ], [ %square, %loop ]
  %bits = phi {1} [ {2}, %entry ], [ %next_bits, %loop ]
  %is_set = trunc {1} %bits to i1
  %factor = select i1 %is_set, {0} %power, {0} 1.0
  %next_product = fmul {0} %product, %factor
  %square = fmul {0} %power, %power
  %next_bits = lshr {1} %bits, 1
  %is_done = icmp eq {1} %next_bits, 0
  br i1 %is_done, label %done, label %loop
done:
)",
                           out.result_type().text(), exponent.type.text(), magnitude.name));
  const value product = {out.result_type(), "%next_product"};
  const value is_negative = out.compare("icmp slt", exponent, exponent.integer(0));
  return {out.select(is_negative, out.binary("fdiv", product.real(1), product), product)};
}

helper::values write_rounding_to_integer(helper &out) {
  const value x = out.parameter(0);
  const char *const name = out.does().name.ends_with("rint") ? "rint" : "round";
  return {
      out.apply("fptosi", out.result_type(), {out.apply(name, x.type, {x}, out.does().rounding)})};
}

helper::values write_extremum(helper &out) {
  const value left = out.parameter(0);
  const value right = out.parameter(1);
  const bool is_minimum = out.does().name.starts_with("min");
  // minnum may return either of two zeros. Equal operands differ in the sign bit at most.
  const value_type word = value_type::integer(left.type.bits());
  const value left_bits = out.cast("bitcast", left, word);
  const value merged =
      out.binary(is_minimum ? "or" : "and", left_bits, out.cast("bitcast", right, word));
  const value of_equals = out.cast("bitcast", merged, left.type);
  const value of_others = out.intrinsic(is_minimum ? "minnum" : "maxnum", {left, right});
  const value number = out.select(out.compare("fcmp oeq", left, right), of_equals, of_others);
  if (out.does().name.ends_with("num")) {
    return {number};
  }
  return {out.select(out.compare("fcmp uno", left, right),
                     left.real(std::numeric_limits<double>::quiet_NaN()), number)};
}

helper::values write_reduction(helper &out) {
  const value vector = out.parameter(0);
  const auto lane = [&](uint32_t index) {
    return out.emit(out.result_type(),
                    fmt::format("extractelement {}, i32 {}", vector.text(), index));
  };
  value result = lane(0);
  for (uint32_t index = 1; index < vector.type.lanes; ++index) {
    result = out.apply(after(out.does().name, "reduce.f"), result.type, {result, lane(index)});
  }
  return {result};
}

// The optimiser would fold an `fmul` by one.
helper::values write_canonicalize(helper &out) {
  const value x = out.parameter(0);
  return {out.inline_ptx("mul.rn." + x.type.mangled(), x.type, {x, x.real(1)})};
}

void redirect_to_libdevice(module &code) {
  // libdevice has each with C's own prototype, in double and in float.
  static const std::set<std::string_view> names = {
      "acos",      "acosh",  "asin",   "asinh", "atan",  "atan2", "atanh",  "cbrt",
      "cos",       "cosh",   "erf",    "erfc",  "exp",   "exp10", "exp2",   "expm1",
      "fdim",      "fmod",   "frexp",  "hypot", "ilogb", "ldexp", "lgamma", "log",
      "log10",     "log1p",  "log2",   "logb",  "modf",  "pow",   "remquo", "nextafter",
      "remainder", "scalbn", "sincos", "sin",   "sinh",  "tan",   "tanh",   "tgamma"};
  replacement_map replacements;
  for (entity &each : code.entities()) {
    std::string_view stem = each.name;
    if (!names.contains(stem) && stem.ends_with('f')) {
      stem.remove_suffix(1);
    }
    if (each.is == entity::kind::function && each.is_declaration() && names.contains(stem)) {
      const std::string name = "__nv_" + each.name;
      replacements[each.name] = "@" + name;
      if (code.find(name) != nullptr) {
        code.remove(each);
      }
    }
  }
  code.replace(replacements);
}

} // namespace ptxrt::toolchain::ir
