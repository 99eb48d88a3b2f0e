#include "loader/rewrite/relocate.hpp"

#include "loader/rewrite/editor.hpp"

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

} // namespace ptxrt::loader
