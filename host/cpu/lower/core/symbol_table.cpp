#include "cpu/lower/core/symbol_table.hpp"

#include <charconv>

namespace ptxrt::cpu::lower {

symbol &symbol_table::add(uint32_t line, std::string_view name, symbol entry) {
  const auto *item = std::get_if<variable>(&entry);
  auto &table = item != nullptr && item->declared.numbered != 0 ? scopes_.back().numbered
                                                                : scopes_.back().names;
  const auto [place, is_new] = table.emplace(name, entry);
  if (!is_new) {
    throw ptx::error(line, "'{}' is declared twice", name);
  }
  return place->second;
}

symbol *symbol_table::find(std::string_view name) {
  for (scope &each : llvm::reverse(scopes_)) {
    if (const auto found = each.names.find(name); found != each.names.end()) {
      return &found->second;
    }
    for (size_t split = name.find_last_not_of("0123456789") + 1; split < name.size(); ++split) {
      const auto set = each.numbered.find(name.substr(0, split));
      uint64_t number = UINT64_MAX;
      std::from_chars(name.begin() + split, name.end(), number);
      if (set != each.numbered.end() &&
          number < std::get<variable>(set->second).declared.numbered) {
        symbol &member = each.names.emplace(name, set->second).first->second;
        std::get<variable>(member).number = number;
        return &member;
      }
    }
  }
  return nullptr;
}

} // namespace ptxrt::cpu::lower
