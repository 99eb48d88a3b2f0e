#include "loader/rewrite/call.hpp"

#include "loader/support/error.hpp"

#include <algorithm>

namespace ptxrt::loader {
namespace {

using value_list = std::vector<ptx::declaration>;

std::string describe(const value_list &values) {
  std::string text;
  for (const ptx::declaration &each : values) {
    text.append(text.empty() ? "" : ", ").append(each.element.name.substr(1));
    text.append(each.is_aggregate ? fmt::format("[{}]", each.count) : "");
    text.append(each.alignment < each.size() ? fmt::format(" aligned to {}", each.alignment) : "");
  }
  return text;
}

std::string describe(const ptx::function &signature) {
  return fmt::format("{} ({})", signature.results.empty() ? "void" : describe(signature.results),
                     describe(signature.parameters));
}

/// The library's values are all scalars, so one move or access must serve.
bool fit(const value_list &declared, const value_list &wanted) {
  return std::ranges::equal(
      declared, wanted, [](const ptx::declaration &given, const ptx::declaration &scalar) {
        return given.size() == scalar.size() && given.alignment >= scalar.size() &&
               (given.where == ptx::space::param || !given.is_aggregate);
      });
}

} // namespace

void check_same_shape(const program &code, const ptx::function &declared,
                      const ptx::function &callee) {
  if (!fit(declared.parameters, callee.parameters) || !fit(declared.results, callee.results)) {
    throw error(PTXRT_ERROR_MODULE, "cannot load {}: PTX line {} declares '{}' as {}, but it is {}",
                code.name(), declared.line, declared.name, describe(declared), describe(callee));
  }
}

std::string adapter_body(const ptx::function &declared, const ptx::function &callee,
                         std::string_view suffix) {
  std::string names;
  std::string before;
  std::string after;
  size_t count = 0;
  // Gives a value a register and a slot in the call, and returns the slot.
  const auto pass = [&](const ptx::declaration &value, bool is_result) {
    const std::string type = fmt::format(".b{}", value.size() * 8);
    const std::string held = fmt::format("%value{}{}", count, suffix);
    const std::string slot = fmt::format("slot{}{}", count++, suffix);
    const bool in_register = value.where == ptx::space::reg;
    names += fmt::format("\t.reg {0} {1};\n\t.param {0} {2};\n", type, held, slot);
    if (is_result) {
      after += fmt::format("\tld.param{} {}, [{}];\n", type, held, slot);
      after += in_register ? fmt::format("\tmov{} {}, {};\n", type, value.name, held)
                           : fmt::format("\tst.param{} [{}], {};\n", type, value.name, held);
    } else {
      names += in_register ? fmt::format("\tmov{} {}, {};\n", type, held, value.name)
                           : fmt::format("\tld.param{} {}, [{}];\n", type, held, value.name);
      // Nothing else may stand between these stores and the call.
      before += fmt::format("\tst.param{} [{}], {};\n", type, slot, held);
    }
    return slot;
  };
  const std::string result =
      declared.results.empty() ? "" : fmt::format("({}), ", pass(declared.results[0], true));
  std::string arguments;
  for (const ptx::declaration &parameter : declared.parameters) {
    arguments.append(arguments.empty() ? "" : ", ").append(pass(parameter, false));
  }
  for (const ptx::declaration &extra :
       std::span(callee.parameters).subspan(declared.parameters.size())) {
    const std::string slot = fmt::format("slot{}{}", count++, suffix);
    names += fmt::format("\t.param .b{} {};\n", extra.size() * 8, slot);
    before += fmt::format("\tst.param.b{} [{}], 0;\n", extra.size() * 8, slot);
    arguments.append(", ").append(slot);
  }
  return fmt::format("{{\n{}{}\tcall.uni {}{}{}, ({});\n{}\tret;\n}}\n", names, before, result,
                     callee.name, suffix, arguments, after);
}

} // namespace ptxrt::loader
