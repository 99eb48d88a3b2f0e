#include "loader/rewrite/call.hpp"

#include <fmt/ranges.h>

namespace ptxrt::loader {

std::string emit_call(const ptx::function &callee, std::string_view suffix,
                      std::vector<call_operand> arguments, call_operand result,
                      std::string_view separator) {
  std::string setup;
  std::string stores; // Nothing else may come between these and the call.
  std::string after;
  size_t count = 0;
  // Declares the call's `.param` slot for one value, and emits the copy into or out of it. PTX has
  // no move between two `.param` variables, so such an operand goes through a register.
  const auto pass = [&](const ptx::declaration &formal, call_operand actual, bool is_result) {
    const size_t bits = formal.size() * 8;
    const std::string value =
        actual.is_param ? fmt::format("%value{}{}", count, suffix) : std::string(actual.text);
    std::string slot = fmt::format("slot{}{}", count++, suffix);
    const auto load = [&](std::string_view from) {
      return fmt::format("ld.param.b{} {}, [{}];{}", bits, value, from, separator);
    };
    const auto store = [&](std::string_view to) {
      return fmt::format("st.param.b{} [{}], {};{}", bits, to, value, separator);
    };
    setup += actual.is_param ? fmt::format(".reg .b{} {};{}", bits, value, separator) : "";
    setup += fmt::format(".param .b{} {};{}", bits, slot, separator);
    if (!is_result) {
      setup += actual.is_param ? load(actual.text) : "";
      stores += store(slot);
    } else if (!actual.text.empty()) {
      after = load(slot) + (actual.is_param ? store(actual.text) : "");
    }
    return slot;
  };
  const std::string returned =
      callee.results.empty() ? "" : fmt::format("({}), ", pass(callee.results[0], result, true));
  arguments.resize(callee.parameters.size(), {"0"});
  std::vector<std::string> slots;
  for (const ptx::declaration &parameter : callee.parameters) {
    slots.push_back(pass(parameter, arguments[slots.size()], false));
  }
  return fmt::format("{}{}call.uni {}{}{}, ({});{}{}", setup, stores, returned, callee.name, suffix,
                     fmt::join(slots, ", "), separator, after);
}

std::string emit_prototype(const ptx::function &callee, std::string_view suffix) {
  const auto list = [](const std::vector<ptx::declaration> &values) {
    std::vector<std::string> items;
    for (const ptx::declaration &each : values) {
      items.push_back(fmt::format(".param {} {}", each.element.name, each.name));
    }
    return fmt::format("({})", fmt::join(items, ", "));
  };
  return fmt::format(".func {} {}{}{};", callee.results.empty() ? "" : list(callee.results),
                     callee.name, suffix, list(callee.parameters));
}

} // namespace ptxrt::loader
