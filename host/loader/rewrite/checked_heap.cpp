#include "loader/rewrite/checked_heap.hpp"

#include "loader/rewrite/bind.hpp"
#include "loader/support/error.hpp"

#include <algorithm>

namespace ptxrt::loader {
namespace {

constexpr std::string_view marker_prefix = "ptxrt_mark_";
/// Release 0.1's markers lack it.
constexpr std::string_view marker_suffix = "_v2";

/// Consumes one operand and the punctuation that ends it.
call_operand take_operand(ptx::cursor &rest, std::string_view closer) {
  const ptx::token_span tokens = rest.take_until(closer);
  rest.next();
  return {tokens.empty() ? "" : ptx::text_between(tokens.front(), tokens.back())};
}

/// Replaces markers with calls of the library's functions. `choose` gets what follows a marker's
/// prefix, and names the function, or none to keep the marker. Returns whether it replaced any.
bool redirect_markers(ptx_editor &editor, std::string_view action, std::string_view title,
                      std::string (*choose)(std::string_view)) {
  const ptx::outline &outline = editor.outline();
  const ptx::outline &library = embedded_library();
  const std::string suffix = ptx::unused_suffix("$heap", {outline.source()});
  std::vector<const ptx::function *> callees;
  std::string prototypes;
  for (const ptx::function &caller : outline.functions) {
    for (ptx::cursor rest(caller.body.value_or(ptx::token_span{}));
         !rest.at(ptx::token_kind::end);) {
      const ptx::token &opcode = rest.next();
      const std::string_view marker = rest.peek(1).text;
      if (opcode.text != "add" || !marker.starts_with(marker_prefix) || rest.peek(2).text != ",") {
        continue;
      }
      const std::string chosen = choose(marker.substr(marker_prefix.size()));
      if (chosen.empty()) {
        continue;
      }
      const ptx::function *callee = library.find_function(chosen);
      if (callee == nullptr || caller.is_kernel) {
        throw error(PTXRT_ERROR_MODULE,
                    "cannot {} the heap of {}: '{}' on PTX line {} is not where ptxrt put it",
                    action, editor.code().name(), marker, rest.line());
      }
      take_operand(rest, ",");
      std::vector arguments = {take_operand(rest, ","), take_operand(rest, ";")};
      arguments.resize(std::min(arguments.size(), callee->parameters.size()));
      // The optimiser may have removed the caller's result.
      const call_operand result =
          caller.results.empty() ? call_operand() : call_operand{caller.results[0].name, true};
      editor.replace(ptx::text_between(opcode, rest.previous()),
                     emit_call(*callee, suffix, arguments, result, " ") + "ret;");
      if (std::ranges::find(callees, callee) == callees.end()) {
        callees.push_back(callee);
        prototypes += emit_prototype(*callee, suffix);
      }
    }
  }
  if (!callees.empty()) {
    editor.insert_after(outline.header(), std::move(prototypes));
    editor.append_library(title, library, callees, suffix);
  }
  return !callees.empty();
}

} // namespace

void enable_heap_checks(ptx_editor &editor) {
  if (!redirect_markers(editor, "check", "ptxrt's checked heap", [](std::string_view name) {
        return fmt::format("ptxrt_checked_{}", name.substr(0, name.rfind(marker_suffix)));
      })) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot check the heap of {}: its runtime is too old or was changed; rebuild it",
                editor.code().name());
  }
}

void replace_old_allocator(ptx_editor &editor) {
  redirect_markers(editor, "update", "ptxrt's heap", [](std::string_view name) {
    return name.ends_with(marker_suffix) ? std::string()
           : name == "realloc"           ? std::string("ptxrt_realloc")
                                         : fmt::format("ptxrt_heap_{}", name);
  });
}

program quarantine_release_program() {
  return bind_system_calls({"ptxrt's own kernel", fmt::format(R"({}
    .extern .func ptxrt_heap_empty_quarantine();
    .visible .entry empty_quarantine() {{ call ptxrt_heap_empty_quarantine, (); ret; }})",
                                                              embedded_library().header())},
                           [](std::string_view) {});
}

} // namespace ptxrt::loader
