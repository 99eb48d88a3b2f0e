#include "cpu/lower/core/symbol_table.hpp"

#include <charconv>

namespace ptxrt::cpu::lower {

symbol &scopes::add(uint32_t line, std::string_view name, symbol meaning) {
  const auto *item = std::get_if<variable>(&meaning);
  auto &table = item != nullptr && item->declared.numbered != 0 ? levels_.back().numbered
                                                                : levels_.back().names;
  const auto [entry, is_new] = table.emplace(name, meaning);
  if (!is_new) {
    throw ptx::error(line, "'{}' is declared twice", name);
  }
  return entry->second;
}

symbol *scopes::find(std::string_view name) {
  for (level &each : llvm::reverse(levels_)) {
    if (const auto found = each.names.find(name); found != each.names.end()) {
      return &found->second;
    }
    for (size_t split = name.find_last_not_of("0123456789") + 1; split < name.size(); ++split) {
      const auto set = each.numbered.find(name.substr(0, split));
      uint64_t number = UINT64_MAX;
      std::from_chars(name.begin() + split, name.end(), number);
      if (set != each.numbered.end() &&
          number < std::get<variable>(set->second).declared.numbered) {
        return &each.names.emplace(name, set->second).first->second;
      }
    }
  }
  return nullptr;
}

} // namespace ptxrt::cpu::lower
