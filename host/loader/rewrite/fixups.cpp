#include "loader/rewrite/fixups.hpp"

#include "loader/rewrite/editor.hpp"

namespace ptxrt::loader {

program with_needed_version(program code) {
  const ptx::outline &outline = code.outline();
  uint32_t needed = outline.version / 10 == 6 && outline.sections.contains(".debug_info") ? 70 : 0;
  for (const ptx::function *kernel : outline.kernels()) {
    ptx::layout parameters;
    for (const ptx::declaration &each : kernel->parameters) {
      parameters.place(each);
    }
    needed = parameters.size() > 4352 ? 81 : needed;
  }
  if (needed <= outline.version) {
    return code;
  }
  ptx_editor editor(code);
  editor.require_version(needed);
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
