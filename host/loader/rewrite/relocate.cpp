#include "loader/rewrite/relocate.hpp"

#include "loader/rewrite/editor.hpp"

#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {

program relocate_variables(const program &code,
                           const std::map<std::string_view, uint64_t> &addresses) {
  ptx_editor editor(code);
  const std::string suffix = ptx::unused_suffix("$address", {code.outline().source()});
  for (const ptx::function &each : code.outline().functions) {
    const ptx::token_span body = each.body.value_or(ptx::token_span{});
    ptx::name_set in_registers;
    for (size_t at = 1; at + 1 < body.size(); ++at) {
      const auto found = addresses.find(body[at].text);
      if (found == addresses.end() || ptx::is_opcode(body, at)) {
        continue;
      }
      // Global memory takes no immediate address, and only brackets add an offset to a register.
      if (body[at + 1].text == "+" && body[at - 1].text != "[") {
        editor.replace(body[at].text, std::to_string(found->second));
      } else {
        editor.insert_after(body[at].text, suffix);
        in_registers.insert(found->first);
      }
    }
    for (const std::string_view name : in_registers) {
      editor.insert_before(body[0].text, fmt::format(".reg .b64 {0}{1}; mov.b64 {0}{1}, {2}; ",
                                                     name, suffix, addresses.at(name)));
    }
  }
  return editor.result();
}

bool is_state_variable(std::string_view name) {
  const std::string state(abi::state_symbol);
  return name == state || name.starts_with(state + "__static__") ||
         (name.starts_with("__nv_static_") && name.ends_with("_" + state));
}

program with_one_state(program code) {
  ptx_editor editor(code);
  ptx::name_set names;
  std::set<const char *> erased;
  for (const ptx::declaration &each : code.outline().variables) {
    // The first stays, since it comes before every use.
    if (is_state_variable(each.name) && names.insert(each.name).second && names.size() > 1) {
      editor.replace(each.text, "");
      erased.insert(each.name.data());
    }
  }
  names.erase(abi::state_symbol);
  if (names.empty()) {
    return code;
  }
  for (const ptx::token &word : code.outline().tokens()) {
    if (names.contains(word.text) && !erased.contains(word.text.data())) {
      editor.replace(word.text, abi::state_symbol);
    }
  }
  return editor.result();
}

} // namespace ptxrt::loader
