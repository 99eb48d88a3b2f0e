#include "loader/rewrite/sites/writers.hpp"

#include "loader/rewrite/sites/function_body.hpp"

#include <algorithm>
#include <ptxrt/detail/abi/state.hpp>

asm(R"(
  .pushsection .rodata
  .globl ptxrt_writers_text
  .hidden ptxrt_writers_text
ptxrt_writers_text:
  .incbin ")" PTXRT_WRITERS_PTX R"("
  .byte 0
  .popsection
)");
extern "C" __attribute__((visibility("hidden"))) const char ptxrt_writers_text[];

namespace ptxrt::loader {
namespace {

/// Appends the statement's tokens, with suffixes on the labels and on LLVM's local variable.
void append_renamed(std::string &text, const statement &each, std::string_view label_suffix,
                    std::string_view local_suffix) {
  for (const ptx::token &word : each.tokens) {
    text += word.text == "ret" ? "bra $L__end" : word.text;
    text += word.text == "ret" || word.text.starts_with("$L__") ? label_suffix : "";
    text += word.text.starts_with("__local_depot") ? local_suffix : "";
    text += &word == &each.tokens.back() || !ptx::touch(word, *(&word + 1)) ? " " : "";
  }
}

} // namespace

const ptx::outline &embedded_site_writers() {
  // Never destroyed, because a static object's destructor may load a module.
  static const auto *const writers = new ptx::outline(ptxrt_writers_text);
  return *writers;
}

std::string inlined_writer(const ptx::function &writer, const std::vector<std::string> &arguments,
                           std::string_view label_suffix, std::string_view local_suffix) {
  const function_body body(writer);
  std::string text = "{ ";
  for (size_t fences = 0; const statement &each : body.statements()) {
    if (each.opcode == "ld" && each.has(".param")) {
      const auto parameter =
          std::ranges::find(writer.parameters, each.operands[1][1].text, &ptx::declaration::name);
      text += fmt::format("mov{} {}, {}; ", each.modifiers.back().text, each.operands[0][0].text,
                          arguments.at(parameter - writer.parameters.begin()));
      continue;
    }
    if (each.opcode == "fence") {
      // So that kernel_ids.hpp can tell it from the program's own.
      text += fmt::format("{}fence{}{}: ", abi::ring_symbol_prefix, fences++, label_suffix);
    }
    if (each.opcode != ".local") {
      append_renamed(text, each, label_suffix, local_suffix);
    }
  }
  return fmt::format("{}$L__end{}: }} ", text, label_suffix);
}

std::string declare_locals(const ptx::function &writer, std::string_view local_suffix) {
  const function_body body(writer);
  std::string text;
  for (const statement &each : body.statements()) {
    if (each.opcode == ".local") {
      append_renamed(text, each, "", local_suffix);
    }
  }
  return text;
}

} // namespace ptxrt::loader
