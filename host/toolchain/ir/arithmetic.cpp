#include "toolchain/ir/arithmetic.hpp"

#include "strings.hpp"
#include "toolchain/ir/conversions.hpp"
#include "toolchain/ir/maths.hpp"
#include "toolchain/ir/wide_integers.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

constexpr uint32_t no_llvm = UINT32_MAX;
/// The first release whose back end computes with bfloat on every architecture.
constexpr uint32_t llvm_with_bfloat = 22;

struct rule {
  helper::body_writer write_body;
  /// The first release whose back end gets the operation right.
  uint32_t native_since = no_llvm;
  /// Before that release, only integers of more than 64 bits need the helper.
  bool is_for_wide_integers = false;
  /// The body takes half and bfloat as they are. Otherwise they are computed in float.
  bool takes_narrow_types = false;
};

const rule *find_rule(std::string_view name) {
  static const std::map<std::string_view, rule> rules = [] {
    const std::pair<std::string_view, rule> rows[] = {
        {"frem sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow",
         {write_library_call}},
        {"sin.approx cos.approx", {write_approximation}},
        {"ldexp", {write_ldexp}},
        {"frexp", {write_frexp}},
        {"modf", {write_modf}},
        {"sincos", {write_sincos}},
        {"sincospi", {write_sincospi}},
        {"powi", {write_powi}},
        {"lround llround lrint llrint", {write_rounding_to_integer}},
        {"canonicalize", {write_canonicalize}},
        {"minimum maximum minimumnum maximumnum", {write_extremum, 22}},
        {"vector.reduce.fminimum vector.reduce.fmaximum", {write_reduction, 22}},
        {"fadd fsub fmul fdiv fneg fcmp fma fmuladd sqrt fabs copysign minnum maxnum floor ceil "
         "trunc rint nearbyint round roundeven",
         {write_basic_operation, oldest_llvm}},
        {"fpext", {write_fpext, oldest_llvm, false, true}},
        {"fptrunc", {write_fptrunc, oldest_llvm, false, true}},
        {"sitofp uitofp", {write_integer_to_float, no_llvm, true, true}},
        {"fptosi fptoui fptosi.sat fptoui.sat", {write_float_to_integer, no_llvm, true}},
        {"udiv", {write_udiv, 22, true}},
        {"sdiv", {write_sdiv, 22, true}},
        {"urem srem", {write_remainder, 22, true}},
        {"sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat", {write_fixed_point_division}},
        {"smul.with.overflow", {write_smul_with_overflow, 22, true}}};
    std::map<std::string_view, rule> all;
    for (auto [names, row] : rows) {
      while (!names.empty()) {
        all.emplace(consume_word(names), row);
      }
    }
    return all;
  }();
  const auto found = rules.find(name.starts_with("fcmp.") ? "fcmp" : name);
  return found == rules.end() ? nullptr : &found->second;
}

bool lacks_bfloat(const operation &does, const lowering_options &options) {
  return options.llvm < llvm_with_bfloat &&
         does.has_type([](const value_type &type) { return type.element == "bfloat"; });
}

bool needs_helper(const instruction &read, const lowering_options &options) {
  const operation &does = read.does;
  const rule *const row = find_rule(does.name);
  if (row == nullptr) {
    return false;
  }
  if (lacks_bfloat(does, options) ||
      (read.is_variant && does.has_type(std::not_fn(&value_type::is_integer)))) {
    return true;
  }
  const auto is_wide = [](const value_type &type) { return type.bits() > 64; };
  return options.llvm < row->native_since && (!row->is_for_wide_integers || does.has_type(is_wide));
}

helper::values write_each_lane(helper &out) {
  operation scalar = out.does();
  helper::values results;
  for (value_type &type : scalar.results) {
    results.push_back({type, "poison"});
    type.lanes = 0;
  }
  for (uint32_t lane = 0; lane < out.result_type().lanes; ++lane) {
    helper::values arguments = out.parameters();
    for (value &each : arguments) {
      // The exponent of powi is a scalar.
      if (each.type.lanes != 0) {
        each = out.emit({each.type.element},
                        fmt::format("extractelement {}, i32 {}", each.text(), lane));
      }
    }
    const helper::values computed = out.apply(scalar, arguments);
    for (size_t index = 0; index < results.size(); ++index) {
      results[index] = out.emit(results[index].type,
                                fmt::format("insertelement {}, {}, i32 {}", results[index].text(),
                                            computed[index].text(), lane));
    }
  }
  return results;
}

helper::values write_in_float(helper &out) {
  operation widened = out.does();
  std::ranges::replace_if(widened.results, &value_type::is_narrow, value_type{"float"});
  helper::values arguments = out.parameters();
  for (value &each : arguments) {
    if (each.type.is_narrow()) {
      each = out.apply("fpext", {"float"}, {each});
    }
  }
  helper::values results = out.apply(widened, arguments);
  for (size_t index = 0; index < results.size(); ++index) {
    if (const value_type &type = out.does().results[index]; type.is_narrow()) {
      results[index] = out.apply("fptrunc", type, {results[index]}, widened.rounding);
    }
  }
  return results;
}

helper::values write_any_body(helper &out) {
  const operation &does = out.does();
  if (out.result_type().lanes != 0) {
    return write_each_lane(out);
  }
  const rule &row = *find_rule(does.name);
  // In float, a narrow `fma` would be rounded twice.
  const bool is_native = row.write_body == write_basic_operation && does.rounding == "rn" &&
                         !lacks_bfloat(does, out.options());
  const bool stays = is_native || row.takes_narrow_types || does.parameters[0].lanes != 0;
  return !stays && does.has_type(&value_type::is_narrow) ? write_in_float(out)
                                                         : row.write_body(out);
}

/// Does what LLVM would have done with the intrinsic, had it seen it.
void simplify(instruction &read) {
  operation &does = read.does;
  if (read.is_approximate && (does.name == "sin" || does.name == "cos") &&
      does.results[0].bits() <= 32) {
    does.name += ".approx";
  } else if (does.name == "pow" && read.operands.back() == "2.000000e+00") {
    does.name = "fmul";
    read.operands.back() = read.operands.front();
  }
}

void lower_line(std::string &line, module &code, const lowering_options &options) {
  // The rounding mode is part of each instruction, and by default it is to nearest.
  if (line.find("@llvm.get.rounding()") != std::string::npos && line.starts_with("  %")) {
    line = line.substr(0, find_outside(line, "=")) + "= add i32 0, 1";
    return;
  }
  std::optional<instruction> read = read_instruction(line);
  if (!read || !needs_helper(*read, options)) {
    return;
  }
  simplify(*read);
  helper::values arguments;
  for (const std::string_view operand : read->operands) {
    arguments.push_back({read->does.parameters[arguments.size()], std::string(operand)});
  }
  line = fmt::format("{}call {} @{}({}){}{}", read->assignment, read->does.result_text(),
                     helper::define(code, options, read->does, write_any_body),
                     join(arguments, ", ", &value::text), read->location.empty() ? "" : ", ",
                     read->location);
}

} // namespace

void lower_arithmetic(module &code, const lowering_options &options) {
  // The helpers, which are appended, need no lowering.
  for (size_t index = 0, count = code.entities().size(); index < count; ++index) {
    entity &each = code.entities()[index];
    for (std::string &line : each.body) {
      lower_line(line, code, options);
    }
  }
  // The inliner would make the helpers' instructions constrained again.
  code.drop_attribute("strictfp");
}

} // namespace ptxrt::toolchain::ir
