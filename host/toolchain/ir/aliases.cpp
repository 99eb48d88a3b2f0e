#include "toolchain/ir/aliases.hpp"

#include "strings.hpp"

#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

/// `@name`, or a constant expression.
std::string target_of(const entity &alias) {
  const std::string_view definition = std::string_view(alias.head).substr(alias.name.size());
  const std::vector<std::string_view> operands = split_operands(after(definition, " alias "));
  std::string_view target = operands.size() < 2 ? "" : operands[1];
  if (consume(target, "ptr ") && target.starts_with("addrspace(")) {
    consume_word(target);
  }
  return std::string(target);
}

/// The global that `target` is, perhaps in another address space. Null if it is a part of one.
entity *whole_target(module &code, std::string_view target) {
  const std::vector<std::string_view> names = global_names(target);
  return names.size() == 1 && target.find("getelementptr") == std::string_view::npos
             ? code.find(names[0])
             : nullptr;
}

/// A comdat has the name of its global, which is about to change.
void leave_comdat(entity &global) {
  if (global.is == entity::kind::function) {
    global.head = without_keyword(global.head, "comdat");
    return;
  }
  std::vector<std::string_view> parts = split_operands(global.head);
  std::erase_if(parts, [](std::string_view part) { return part.starts_with("comdat"); });
  global.head = join(parts, ", ");
}

/// Two functions may not share their debug information.
std::string without_debug_info(std::string_view line) {
  if (line.find("#dbg_") != std::string::npos || line.find("@llvm.dbg.") != std::string::npos) {
    return "";
  }
  std::string result(line);
  for (const std::string_view attachment : {", !dbg !", " !dbg !", ", !DIAssignID !"}) {
    if (const size_t at = result.rfind(attachment); at != std::string::npos) {
      result.erase(at, result.find_first_not_of("0123456789", at + attachment.size()) - at);
    }
  }
  return result;
}

/// Before LLVM 20, entries of !nvvm.annotations marked a kernel and gave its launch bounds.
void copy_annotations(module &code, const std::string &from, const std::string &to) {
  uint64_t unused_id = 0;
  std::vector<std::string> nodes;
  entity *list = nullptr;
  for (entity &each : code.entities()) {
    std::string_view line = each.head;
    if (line.starts_with("!nvvm.annotations = ")) {
      list = &each;
    } else if (consume(line, "!")) {
      unused_id = std::max(unused_id, consume_number(line) + 1);
      if (line.starts_with(fmt::format(" = !{{ptr @{}, !\"", from))) {
        nodes.push_back(replace_globals(line, {{from, "@" + to}}));
      }
    }
  }
  for (size_t index = 0; list != nullptr && index < nodes.size(); ++index) {
    code.append(fmt::format("!{}{}", unused_id + index, nodes[index]));
    list->head.insert(list->head.rfind('}'), fmt::format(", !{}", unused_id + index));
  }
}

void copy_function(module &code, entity function, const entity &alias) {
  leave_comdat(function);
  function.set_linkage(alias.linkage());
  code.append(
      without_debug_info(replace_globals(function.head, {{function.name, "@" + alias.name}})) +
      "\n" + join(function.body, "\n", without_debug_info));
  copy_annotations(code, function.name, alias.name);
}

} // namespace

void lower_aliases(module &code) {
  std::vector<entity> aliases;
  replacement_map targets;
  for (entity &each : code.entities()) {
    if (each.is == entity::kind::alias) {
      targets[each.name] = target_of(each);
      aliases.push_back(each);
      code.remove(each);
    }
  }
  // An alias may name another. Valid IR has no cycle, and the bound keeps one from hanging this.
  for (auto &[name, target] : targets) {
    std::string before;
    for (size_t step = 0; step < targets.size() && target != before; ++step) {
      before = target;
      target = replace_globals(before, targets);
    }
  }
  code.replace(targets);

  replacement_map new_names;
  for (const entity &alias : aliases) {
    entity *const target = whole_target(code, targets[alias.name]);
    if (alias.is_local() || target == nullptr) {
      continue;
    }
    if (target->is_local()) {
      leave_comdat(*target);
      target->set_linkage(alias.linkage());
      new_names[target->name] = "@" + alias.name;
    } else if (target->is == entity::kind::function) {
      copy_function(code, *target, alias);
    }
  }
  code.replace(new_names);
}

} // namespace ptxrt::toolchain::ir
