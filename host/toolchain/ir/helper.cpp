#include "toolchain/ir/helper.hpp"

#include "strings.hpp"

#include <bit>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

std::string argument_list(const helper::values &arguments) {
  return join(arguments, ", ", &value::text);
}

std::string helper_name(const operation &does) {
  return fmt::format("ptxrt.{}.{}.{}.{}", does.name, does.rounding,
                     join(does.results, ".", &value_type::mangled),
                     join(does.parameters, ".", &value_type::mangled));
}

} // namespace

value value::real(double number) const {
  // LLVM writes a float as the double of the same value.
  const double exact = type.element == "float" ? static_cast<float>(number) : number;
  return {type, fmt::format("0x{:016X}", std::bit_cast<uint64_t>(exact))};
}

std::string helper::define(module &into, const lowering_options &options, const operation &does,
                           body_writer write_body) {
  std::string name = helper_name(does);
  if (into.find(name) != nullptr) {
    return name;
  }
  helper writer(into, options, does, write_body);
  const values results = write_body(writer);
  const std::string type = does.result_text();
  std::string returned = results.size() == 1 ? results[0].name : "poison";
  for (size_t index = 0; results.size() > 1 && index < results.size(); ++index) {
    const std::string text =
        fmt::format("insertvalue {} {}, {}, {}", type, returned, results[index].text(), index);
    returned = writer.emit({}, text).name;
  }
  into.append(fmt::format("\ndefine internal {0} @{1}({2}) alwaysinline nounwind {{\n"
                          "entry:\n{3}  ret {0} {4}\n}}\n",
                          type, name, argument_list(writer.parameters()), writer.body_, returned));
  return name;
}

value helper::parameter(size_t index) const {
  return {does_.parameters.at(index), fmt::format("%{}", index)};
}

helper::values helper::parameters() const {
  values all;
  while (all.size() < does_.parameters.size()) {
    all.push_back(parameter(all.size()));
  }
  return all;
}

value helper::emit(const value_type &result, std::string_view text) {
  value defined = {result, fmt::format("%v{}", value_count_++)};
  body_ += fmt::format("  {} = {}\n", defined.name, text);
  return defined;
}

value helper::binary(std::string_view opcode, const value &left, const value &right) {
  return emit(left.type, fmt::format("{} {}, {}", opcode, left.text(), right.name));
}

value helper::compare(std::string_view test, const value &left, const value &right) {
  return {value_type::integer(1), binary(test, left, right).name};
}

value helper::select(const value &condition, const value &if_true, const value &if_false) {
  return emit(if_true.type, "select " + argument_list({condition, if_true, if_false}));
}

value helper::cast(std::string_view opcode, const value &from, const value_type &to) {
  return from.type.element == to.element
             ? from
             : emit(to, fmt::format("{} {} to {}", opcode, from.text(), to.text()));
}

value helper::resize(const value &from, uint32_t bits, bool is_signed) {
  const char *const extension = is_signed ? "sext" : "zext";
  return cast(bits < from.type.bits() ? "trunc" : extension, from, value_type::integer(bits));
}

value helper::call(std::string_view callee, const value_type &result, const values &arguments) {
  module_.declare(fmt::format("declare {} @{}({})", result.text(), callee,
                              join(arguments, ", ", [](auto &each) { return each.type.text(); })));
  return emit(result,
              fmt::format("call {} @{}({})", result.text(), callee, argument_list(arguments)));
}

value helper::intrinsic(std::string_view name, const values &arguments) {
  const value_type &type = arguments[0].type;
  return call(fmt::format("llvm.{}.{}", name, type.mangled()), type, arguments);
}

value helper::inline_ptx(std::string_view opcode, const value_type &result,
                         const values &arguments) {
  const auto constraint = [](const value_type &type) {
    if (type.is_integer()) {
      return type.bits() == 16 ? 'h' : 'l';
    }
    return type.bits() == 32 ? 'f' : 'd';
  };
  std::string operands = "$0";
  std::string constraints = {'=', constraint(result)};
  for (size_t index = 0; index < arguments.size(); ++index) {
    operands += fmt::format(", ${}", index + 1);
    constraints += {',', constraint(arguments[index].type)};
  }
  return emit(result,
              fmt::format(R"(call {} asm "{} {};", "{}"({}) nounwind memory(none))", result.text(),
                          opcode, operands, constraints, argument_list(arguments)));
}

helper::values helper::apply(operation other, const values &arguments) {
  other.parameters.clear();
  for (const value &each : arguments) {
    other.parameters.push_back(each.type);
  }
  const std::string type = other.result_text();
  const value returned =
      emit(other.results[0],
           fmt::format("call {} @{}({})", type, define(module_, options_, other, write_body_),
                       argument_list(arguments)));
  if (other.results.size() == 1) {
    return {returned};
  }
  values results;
  for (const value_type &each : other.results) {
    results.push_back(
        emit(each, fmt::format("extractvalue {} {}, {}", type, returned.name, results.size())));
  }
  return results;
}

value helper::apply(std::string_view name, const value_type &result, const values &arguments,
                    std::string_view rounding) {
  return apply({std::string(name), {result}, {}, std::string(rounding)}, arguments)[0];
}

} // namespace ptxrt::toolchain::ir
