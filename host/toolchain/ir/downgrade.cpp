#include "toolchain/ir/downgrade.hpp"

#include "strings.hpp"
#include "toolchain/ir/module.hpp"

#include <fmt/core.h>
#include <set>

namespace ptxrt::toolchain::ir {
namespace {

/// Without the locations that LLVM 16 counts as other or inaccessible memory.
std::string older_memory_attribute(std::string_view word) {
  std::vector<std::string_view> effects = split_operands(in_parentheses(word));
  std::erase_if(effects, [](std::string_view effect) {
    return effect.starts_with("target_mem") || effect == "errnomem: none";
  });
  const std::string kept = join(effects, ", ");
  return fmt::format("memory({})", kept.empty() || kept.find("errnomem") != std::string::npos
                                       ? "readwrite"
                                       : kept);
}

std::optional<std::string> older_word(std::string_view word) {
  static const std::set<std::string_view> hints = {
      "captures",  "dead_on_return", "dead_on_unwind",
      "disjoint",  "initializes",    "nneg",
      "nofpclass", "nusw",           "nocreateundeforpoison",
      "range",     "samesign",       "writable"};
  if (word == "captures(none)") {
    return "nocapture";
  }
  if (word.starts_with("memory(")) {
    return older_memory_attribute(word);
  }
  return hints.contains(word.substr(0, word.find('('))) ? std::optional("") : std::nullopt;
}

/// Removes the flags that LLVM 16 knows, but not on these opcodes.
std::string without_newer_flags(std::string_view line) {
  static const std::set<std::string_view> opcodes = {"fpext", "fptrunc", "getelementptr", "trunc"};
  static const std::set<std::string_view> flags = {"afn",  "arcp", "contract", "fast", "ninf",
                                                   "nnan", "nsw",  "nsz",      "nuw",  "reassoc"};
  bool follows_opcode = false;
  return replace_words(line, [&](std::string_view word) -> std::optional<std::string> {
    if (follows_opcode && flags.contains(word)) {
      return "";
    }
    follows_opcode = opcodes.contains(word) || (follows_opcode && word == "inbounds");
    return std::nullopt;
  });
}

/// `splat (i32 1)` becomes a list of lanes. Their count is in the nearest vector type before it.
void expand_splats(std::string &line) {
  for (size_t at = 0; (at = line.find(" splat (", at)) != std::string::npos;) {
    size_t type_at = line.rfind('<', at);
    std::string_view type = std::string_view(line).substr(type_at + 1);
    while (consume_number(type) == 0) {
      type_at = line.rfind('<', type_at - 1);
      type = std::string_view(line).substr(type_at + 1);
    }
    type = std::string_view(line).substr(type_at + 1);
    const std::string lane(in_parentheses(std::string_view(line).substr(at)));
    line.replace(at, line.find(')', at) + 1 - at,
                 " <" + join(std::vector(consume_number(type), lane), ", ") + ">");
  }
}

void use_older_intrinsics(std::string &line) {
  if (const size_t at = line.find("@llvm.lifetime."); at != std::string::npos) {
    line.insert(line.find('(', at) + 1, line.starts_with("declare ") ? "i64, " : "i64 -1, ");
  }
  static const replacement_map names = {{"llvm.va_start.p0", "@llvm.va_start"},
                                        {"llvm.va_end.p0", "@llvm.va_end"},
                                        {"llvm.va_copy.p0", "@llvm.va_copy"}};
  line = replace_globals(line, names);
}

void downgrade_line(std::string &line) {
  line = without_newer_flags(replace_words(line, older_word));
  expand_splats(line);
  use_older_intrinsics(line);
  if (constexpr std::string_view origin = R"(!"expected", )";
      line.find(R"(= !{!"branch_weights", !"expected")") != std::string::npos) {
    line.erase(line.find(origin), origin.size());
  }
}

} // namespace

std::string downgrade(std::string_view text) {
  module code(text);
  for (entity &each : code.entities()) {
    if (!each.head.starts_with(';')) {
      downgrade_line(each.head);
    }
    for (std::string &line : each.body) {
      downgrade_line(line);
    }
  }
  return code.text();
}

} // namespace ptxrt::toolchain::ir
