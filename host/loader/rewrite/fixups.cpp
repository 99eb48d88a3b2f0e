#include "loader/rewrite/fixups.hpp"

#include "loader/rewrite/editor.hpp"

namespace ptxrt::loader {

program with_version_for_debug_sections(program code) {
  if (code.outline().version / 10 != 6 || !code.outline().sections.contains(".debug_info")) {
    return code;
  }
  ptx_editor editor(code);
  editor.require_version(70);
  return editor.result();
}

program with_libdevice(const program &code, const std::vector<const ptx::function *> &imports,
                       const ptx::outline &libdevice) {
  ptx_editor editor(code);
  std::vector<const ptx::function *> definitions;
  for (const ptx::function *declared : imports) {
    for (const std::string_view linkage : declared->linkage_spans) {
      if (linkage == ".extern") {
        editor.replace(linkage, ".visible");
      }
    }
    if (const ptx::function *found = libdevice.find_function(declared->name)) {
      definitions.push_back(found);
    }
  }
  editor.append_library("libdevice", libdevice, definitions, "");
  return editor.result();
}

program with_null_initializers(const program &code,
                               const std::vector<const ptx::declaration *> &variables) {
  ptx_editor editor(code);
  for (const ptx::declaration *each : variables) {
    editor.replace(ptx::text_between(each->initializer.front(), each->initializer.back()), "0");
  }
  return editor.result();
}

program with_managed_variables(const program &code, const std::vector<std::string> &names) {
  constexpr std::string_view space = ".global";
  ptx_editor editor(code);
  for (const std::string &name : names) {
    const ptx::declaration *variable = code.outline().find_variable(name);
    if (variable != nullptr && variable->where == ptx::space::global) {
      editor.insert_after(variable->text.substr(variable->text.find(space), space.size()),
                          " .attribute(.managed)");
    }
  }
  return editor.result();
}

} // namespace ptxrt::loader
