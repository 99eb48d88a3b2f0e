#include "loader/program/names.hpp"

#include "loader/support/error.hpp"
#include "ptx/helper_kernels.hpp"

#include <array>
#include <cxxabi.h>
#include <ptxrt/detail/abi/state.hpp>
#include <regex>

namespace ptxrt::loader {
namespace {

/// Removes a trailing bracketed list, such as the parameters or the template arguments.
std::string without_trailing_list(std::string name, char opener, char closer) {
  if (!name.ends_with(closer)) {
    return name;
  }
  int depth = 0;
  do {
    depth += name.back() == closer ? 1 : name.back() == opener ? -1 : 0;
    name.pop_back();
  } while (depth != 0 && !name.empty());
  return name;
}

/// Without spaces and the suffixes of literals.
std::string normalized(std::string_view name) {
  // Never destroyed, because a static object's destructor may look for a kernel.
  static const auto *const noise = new std::regex(R"(\s|\b(\d{1,20})[uUlL]{1,3}\b)");
  return std::regex_replace(std::string(name), *noise, "$1");
}

/// The closest matches. In order of preference: the exact symbol, the C++ name, the name without
/// its template arguments, and any of those without its leading namespaces.
template <class Item>
std::vector<const Item *> match(const symbol_names &names, const std::vector<const Item *> &items,
                                std::string_view name) {
  const bool is_rooted = name.starts_with("::");
  const std::string wanted = normalized(name.substr(is_rooted ? 2 : 0));
  std::array<std::vector<const Item *>, 4> by_closeness;
  for (const Item *item : items) {
    const std::string brief = normalized(names.short_name(item->name));
    const std::array forms = {normalized(names.full_name(item->name)), brief,
                              without_trailing_list(brief, '<', '>')};
    for (size_t form = 0; form < forms.size(); ++form) {
      if (item->name == name || forms[form] == wanted ||
          (!is_rooted && forms[form].ends_with("::" + wanted))) {
        by_closeness[item->name == name      ? 0
                     : forms[form] != wanted ? 3
                     : form < 2              ? 1
                                             : 2]
            .push_back(item);
        break;
      }
    }
  }
  for (const std::vector<const Item *> &found : by_closeness) {
    if (!found.empty()) {
      return found;
    }
  }
  return {};
}

template <class Item>
const Item &select(const symbol_names &names, const program &code,
                   const std::vector<const Item *> &items, std::string_view what,
                   std::string_view name) {
  const std::vector<const Item *> found = match(names, items, name);
  if (found.empty()) {
    throw error("{} has no {} '{}'{}{}", code.name(), what, name,
                items.empty() ? "" : "; it has:", names.list(items));
  }
  if (found.size() > 1) {
    throw error("'{}' could be any of these {}s:{}", name, what, names.list(found));
  }
  return *found[0];
}

} // namespace

std::string standard_demangle(std::string_view symbol) {
  std::string name(symbol);
  // It would take a short C name, such as `f`, for the name of a type.
  const std::unique_ptr<char, void (*)(void *)> text(
      symbol.starts_with("_Z") ? ::abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : name;
}

std::string symbol_names::full_name(std::string_view symbol) const {
  std::string name = symbol == ptx::main_kernel ? "main" : demangle(symbol);
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string symbol_names::short_name(std::string_view symbol) const {
  return without_trailing_list(full_name(symbol), '(', ')');
}

std::vector<const ptx::function *> symbol_names::match_kernels(const program &code,
                                                               std::string_view name) const {
  return match(*this, code.user_kernels(), name);
}

const ptx::function &symbol_names::select_kernel(const program &code, std::string_view name) const {
  return select(*this, code, code.user_kernels(), "kernel", name);
}

std::vector<const ptx::declaration *> user_variables(const program &code) {
  std::vector<const ptx::declaration *> found;
  for (const ptx::declaration &item : code.outline().variables) {
    const bool is_generated = item.name == abi::state_symbol || item.name.starts_with("__") ||
                              item.name == "_ZSt7nothrow" || item.name.starts_with("_ZGV") ||
                              item.name.find('$') != std::string_view::npos;
    if (item.where != ptx::space::shared && !item.is_extern && !is_generated) {
      found.push_back(&item);
    }
  }
  return found;
}

const ptx::declaration &symbol_names::select_variable(const program &code,
                                                      std::string_view name) const {
  const ptx::declaration *exact = code.outline().find_variable(name);
  return exact != nullptr && exact->where != ptx::space::shared
             ? *exact
             : select(*this, code, user_variables(code), "variable", name);
}

} // namespace ptxrt::loader
