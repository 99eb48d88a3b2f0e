#include "toolchain/ir/maths_calls.hpp"

#include "ptx/maths_wrappers.hpp"
#include "strings.hpp"
#include "toolchain/ir/module.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

/// What a module only declares comes from ptxrt.bc. clang has already linked a toolkit's functions.
bool is_of_library(const entity &function) {
  return function.name.starts_with("__nv_") ||
         (function.is_declaration() && !function.name.starts_with("llvm."));
}

/// Empty unless the function has the type that a wrapper must have.
std::string define_wrapper(const entity &function) {
  const std::string_view head = function.head;
  const size_t at = head.find(" @");
  const std::string_view type = head.substr(0, at).substr(head.rfind(' ', at - 1) + 1);
  std::vector<std::string> parameters;
  for (std::string_view given : split_operands(in_parentheses(head.substr(at)))) {
    if (consume_word(given) != type) {
      return "";
    }
    parameters.push_back(fmt::format("{} %x{}", type, parameters.size()));
  }
  if ((type != "float" && type != "double") || parameters.empty() || parameters.size() > 3) {
    return "";
  }
  // The optimiser leaves the parameters of a weak function alone.
  return fmt::format("define weak {0} @{1}{3}({2}) noinline nounwind {{\n"
                     "  %result = call {0} @{3}({2})\n"
                     "  ret {0} %result\n"
                     "}}\n",
                     type, ptx::maths_wrapper_prefix, join(parameters, ", "), function.name);
}

} // namespace

std::string with_whole_maths_calls(std::string_view text) {
  module code(text);
  std::map<std::string, std::string> definitions;
  const auto wrap_call = [&](std::string &line) {
    for (const std::string_view used : global_names(line)) {
      const size_t start = used.data() - line.data();
      const entity *const callee = code.find(used);
      if (line[start + used.size()] != '(' || callee == nullptr || !is_of_library(*callee) ||
          used != unquoted(used)) {
        continue;
      }
      if (std::string definition = define_wrapper(*callee); !definition.empty()) {
        definitions[callee->name] = std::move(definition);
        line.insert(start, ptx::maths_wrapper_prefix);
      }
      return;
    }
  };
  for (entity &each : code.entities()) {
    if (!is_of_library(each)) {
      std::ranges::for_each(each.body, wrap_call);
    }
  }
  for (const auto &[name, definition] : definitions) {
    code.append(definition);
  }
  return code.text();
}

} // namespace ptxrt::toolchain::ir
