#include "toolchain/ir/cycles.hpp"

#include <fmt/core.h>
#include <set>

namespace ptxrt::toolchain::ir {
namespace {

/// Those that a depth-first search meets again below themselves. Every cycle has one.
std::set<std::string> cycle_heads(const module &code) {
  struct visit {
    std::string_view name;
    std::vector<std::string_view> uses;
  };
  std::set<std::string> heads;
  std::map<std::string_view, bool> is_open;
  std::vector<visit> path;
  const auto enter = [&](const entity *variable) {
    if (variable == nullptr || variable->is != entity::kind::variable) {
      return;
    }
    if (const auto [found, is_new] = is_open.emplace(variable->name, true); is_new) {
      const std::vector<std::string_view> names = global_names(variable->head);
      path.push_back({variable->name, {names.begin() + 1, names.end()}});
    } else if (found->second) {
      heads.insert(variable->name);
    }
  };
  for (const entity &root : code.entities()) {
    for (enter(&root); !path.empty();) {
      if (path.back().uses.empty()) {
        is_open[path.back().name] = false;
        path.pop_back();
      } else {
        const std::string_view name = path.back().uses.back();
        path.back().uses.pop_back();
        enter(code.find(name));
      }
    }
  }
  return heads;
}

/// Moves the initialiser to a new constant, and returns the instruction that copies it back.
std::string defer_initializer(module &code, entity &variable, size_t number) {
  const std::string head = variable.head;
  std::string_view rest = head;
  std::string keywords;
  std::string address = "@" + variable.name;
  for (std::string_view word; (word = consume_word(rest)) != "global" && word != "constant";) {
    // Nothing on the device can write constant memory.
    if (word == "addrspace(4)" || rest.empty()) {
      return "";
    }
    if (word.starts_with("addrspace(")) {
      address = fmt::format("addrspacecast (ptr {} {} to ptr)", word, address);
    }
    keywords.append(word).push_back(' ');
  }
  const std::string_view type = consume_word(rest);
  const std::string_view initializer = rest.substr(0, find_outside(rest, ","));
  variable.head =
      fmt::format("{}global {} zeroinitializer{}", keywords, type, rest.substr(initializer.size()));
  code.append(fmt::format("@ptxrt.initial.{} = private constant {} {}", number, type, initializer));
  // Were it not volatile, the optimiser would make it the initialiser again.
  return fmt::format(
      "  call void @llvm.memcpy.p0.p0.i64(ptr {}, ptr @ptxrt.initial.{}, i64 ptrtoint "
      "(ptr getelementptr ({}, ptr null, i32 1) to i64), i1 true)\n",
      address, number, type);
}

void add_first_constructor(module &code, std::string_view name) {
  std::string entries = fmt::format("{{ i32, ptr, ptr }} {{ i32 0, ptr @{}, ptr null }}", name);
  uint64_t count = 1;
  if (entity *const list = code.find("llvm.global_ctors")) {
    std::string_view rest = after(list->head, "global [");
    if (const uint64_t others = consume_number(rest); others != 0) {
      rest = after(rest, "] [");
      entries.append(", ").append(rest.substr(0, find_outside(rest, "]")));
      count += others;
    }
    code.remove(*list);
  }
  code.append(fmt::format("@llvm.global_ctors = appending global [{} x {{ i32, ptr, ptr }}] [{}]",
                          count, entries));
}

} // namespace

void break_initializer_cycles(module &code) {
  std::string copies;
  for (const std::string &name : cycle_heads(code)) {
    copies += defer_initializer(code, *code.find(name), code.entities().size());
  }
  if (copies.empty()) {
    return;
  }
  const std::string name = fmt::format("ptxrt_initialize_cycles_{}", code.entities().size());
  code.declare("declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)");
  code.append(fmt::format("define internal void @{}() {{\n{}  ret void\n}}", name, copies));
  add_first_constructor(code, name);
}

} // namespace ptxrt::toolchain::ir
