#include "ptx/link_symbols.hpp"

#include <map>
#include <utility>

namespace ptxrt::ptx {
namespace {

/// A function or a variable, as one input declares it.
struct symbol {
  size_t input;
  std::string_view name; ///< Lies in its definition, if it has one.
  uint32_t line;
  linkage linked;
  bool is_defined;
  const function *code = nullptr;
  const declaration *data = nullptr;
  token_span uses;
  uint64_t size = 0;
  bool is_live = false;

  /// Whether it links across inputs. A function that is declared without `.extern` does not.
  bool is_visible() const {
    return is_defined ? linked != linkage::internal : linked == linkage::external;
  }
  int strength() const {
    return !is_defined ? 0 : linked == linkage::weak ? 1 : linked == linkage::common ? 2 : 3;
  }
};

using symbol_table = std::map<std::string_view, symbol>;

symbol_table symbols_of(const outline &code, size_t input) {
  symbol_table all;
  for (const function &item : code.functions) {
    all[item.name] = {input,
                      item.name,
                      item.line,
                      item.linked,
                      item.body.has_value(),
                      &item,
                      nullptr,
                      item.body.value_or(token_span{})};
  }
  for (const token &alias : code.aliases) {
    const function &original = *code.find_function(alias.text);
    // nvlink exports an alias only if it exports the original too.
    const bool is_exported = all.contains(alias.text) && original.linked != linkage::internal;
    const linkage linked = is_exported ? all[alias.text].linked : linkage::internal;
    all[alias.text] = {input, alias.text, alias.line, linked,
                       true,  &original,  nullptr,    original.body.value_or(token_span{})};
  }
  for (const declaration &item : code.variables) {
    const uint64_t count = item.count == 0 ? initializer_count(item) : item.count;
    all[item.name] = {input,       item.name,        item.line,
                      item.linked, !item.is_extern,  nullptr,
                      &item,       item.initializer, count * item.element.size()};
  }
  return all;
}

/// How `other` conflicts with the symbol that was chosen for its name. Null if it does not.
const char *conflict(const symbol &chosen, const symbol &other) {
  if (chosen.strength() == 3 && other.strength() == 3) {
    return "is defined twice";
  }
  if ((chosen.code == nullptr) != (other.code == nullptr)) {
    return "is both a function and a variable";
  }
  if (chosen.code != nullptr) {
    return have_same_prototype(*chosen.code, *other.code) ? nullptr : "has two prototypes";
  }
  if (chosen.data->where != other.data->where) {
    return "is in two state spaces";
  }
  const bool may_be_smaller = other.size == 0 || other.linked == linkage::common;
  return other.size == chosen.size || (may_be_smaller && other.size < chosen.size)
             ? nullptr
             : "has two sizes";
}

class symbol_resolver {
public:
  explicit symbol_resolver(std::span<const link_input> inputs)
      : inputs_(inputs), changes_(inputs.size()) {
    for (size_t input = 0; input < inputs.size(); ++input) {
      tables_.push_back(symbols_of(inputs[input].code, input));
    }
  }

  std::vector<link_changes> run(const provided_functions &is_provided) && {
    for_each_symbol([&](symbol &each) { choose(each); });
    for_each_symbol([&](symbol &each) { check_clashes(each); });
    mark_live();
    for_each_symbol([&](symbol &each) { check_defined(each, is_provided); });
    if (!errors_.empty()) {
      throw link_error(errors_.substr(1));
    }
    return std::move(changes_);
  }

private:
  void for_each_symbol(const std::function<void(symbol &)> &visit) {
    for (symbol_table &table : tables_) {
      for (auto &[name, each] : table) {
        visit(each);
      }
    }
  }

  std::string place_of(const symbol &item) const {
    return fmt::format("line {} of {}", item.line, inputs_[item.input].name);
  }

  symbol &resolve(symbol &item) const { return item.is_visible() ? *chosen_.at(item.name) : item; }

  /// The first of the strongest symbols wins, except that among common symbols the largest does.
  void choose(symbol &item) {
    if (item.is_visible()) {
      symbol *&chosen = chosen_.try_emplace(item.name, &item).first->second;
      const auto rank = [](const symbol &each) {
        const bool ranks_by_size = !each.is_defined || each.linked == linkage::common;
        return std::pair(each.strength(), ranks_by_size ? each.size : 0);
      };
      chosen = rank(item) > rank(*chosen) ? &item : chosen;
    }
  }

  void check_clashes(symbol &item) {
    link_changes &changes = changes_[item.input];
    if (!item.is_visible()) {
      // The first keeps its name, so that the host can find a static variable or kernel.
      if (chosen_.contains(item.name) || !internal_names_.insert(item.name).second) {
        changes.clashing.insert(item.name);
      }
    } else if (const symbol &chosen = resolve(item); &chosen != &item) {
      if (const char *problem = conflict(chosen, item)) {
        errors_ += fmt::format("\n'{}' {}: on {}, and on {}", item.name, problem, place_of(chosen),
                               place_of(item));
      } else if (item.is_defined) {
        changes.overridden.push_back(item.name);
      }
    }
  }

  /// Kernels and variables are live, and so is all that they mention.
  void mark_live() {
    std::vector<const symbol *> pending;
    const auto mark = [&](symbol &item) {
      if (symbol &resolved = resolve(item); !std::exchange(resolved.is_live, true)) {
        pending.push_back(&resolved);
      }
      item.is_live = true;
    };
    for_each_symbol([&](symbol &each) {
      if (each.data != nullptr || (each.code->is_kernel && each.is_defined)) {
        mark(each);
      }
    });
    while (!pending.empty()) {
      const symbol &user = *pending.back();
      pending.pop_back();
      symbol_table &table = tables_[user.input];
      for (size_t at = 0; at < user.uses.size(); ++at) {
        const auto found =
            user.uses[at].kind == token_kind::name ? table.find(user.uses[at].text) : table.end();
        if (found != table.end() && !is_opcode(user.uses, at)) {
          mark(found->second);
        }
      }
    }
  }

  void check_defined(symbol &item, const provided_functions &is_provided) {
    if (item.is_defined || &resolve(item) != &item ||
        (item.code != nullptr ? item.is_visible() && is_provided(item.name)
                              : is_dynamic_shared(*item.data))) {
      return;
    }
    if (item.is_live) {
      errors_ += fmt::format("\n'{}' is declared on {}, and {}", item.name, place_of(item),
                             item.is_visible() ? "no input defines it as visible"
                                               : "is neither .extern nor defined there");
    } else if (!item.code->is_kernel) {
      changes_[item.input].unreferenced.push_back(item.code);
    }
  }

  std::span<const link_input> inputs_;
  std::vector<link_changes> changes_;
  std::vector<symbol_table> tables_;
  std::map<std::string_view, symbol *> chosen_;
  name_set internal_names_;
  std::string errors_;
};

} // namespace

std::vector<link_changes> resolve_symbols(std::span<const link_input> inputs,
                                          const provided_functions &is_provided) {
  return symbol_resolver(inputs).run(is_provided);
}

} // namespace ptxrt::ptx
