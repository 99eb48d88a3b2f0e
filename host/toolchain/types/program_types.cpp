#include "toolchain/types/program_types.hpp"

#include "loader/program/parameters.hpp"
#include "toolchain/support/error.hpp"
#include "toolchain/support/symbols.hpp"
#include "toolchain/support/text.hpp"

#include <regex>

namespace ptxrt::toolchain {
namespace {

/// nvcc puts a static name into a namespace that differs from one compilation to the next.
std::string stable_name(std::string_view symbol) {
  static const std::regex unit(R"(_INTERNAL_\w{1,2000}::)");
  return std::regex_replace(symbols.full_name(symbol), unit, "");
}

/// `spelling` is a parameter of a demangled signature, such as "float const*".
type_ref pointer_to_builtin(std::string_view spelling) {
  static const std::map<std::string_view, std::string_view> builtins = {
      {"std::byte", "u8"},      {"signed char", "i8"},   {"unsigned char", "u8"},
      {"bool", "bool"},         {"short", "i16"},        {"unsigned short", "u16"},
      {"int", "i32"},           {"unsigned int", "u32"}, {"long", "i64"},
      {"unsigned long", "u64"}, {"long long", "i64"},    {"unsigned long long", "u64"},
      {"_Float16", "f16"},      {"__half", "f16"},       {"float", "f32"},
      {"double", "f64"}};
  if (!spelling.ends_with('*') || std::ranges::count(spelling, '*') != 1) {
    return nullptr;
  }
  spelling.remove_suffix(1);
  const auto found = builtins.find(
      spelling.substr(0, std::min(spelling.find(" const"), spelling.find(" volatile"))));
  if (found == builtins.end()) {
    return nullptr;
  }
  const scalar_type &number = scalar_type::named(found->second);
  source_type target = number_type(std::string(spelling), number.kind, number.size);
  target.is_storage = found->first == "std::byte";
  return share(pointer_type(share(std::move(target))));
}

std::vector<typed_name> from_symbol(const ptx::function &kernel) {
  std::vector<typed_name> result(kernel.parameters.size());
  const std::string list =
      symbols.full_name(kernel.name).substr(symbols.short_name(kernel.name).size());
  if (!list.starts_with('(')) {
    return result;
  }
  const std::vector<std::string> spellings =
      split_outside(list.substr(1, list.size() - 2), ',', "(<", ")>");
  for (size_t index = 0; index < result.size() && spellings.size() == result.size(); ++index) {
    if (kernel.parameters[index].size() == sizeof(uint64_t)) {
      result[index].type = pointer_to_builtin(spellings[index]);
    }
  }
  return result;
}

} // namespace

void program_types::add_kernel(std::string_view symbol, std::vector<typed_name> parameters) {
  kernels_.emplace(stable_name(symbol), std::move(parameters));
}

void program_types::add_variable(std::string_view symbol, type_ref type) {
  variables_.emplace(stable_name(symbol), std::move(type));
}

// A language may split a parameter in two, and the optimiser may shrink a static variable.
const std::vector<typed_name> *program_types::find(const ptx::function &kernel) const {
  const auto has_size = [](const typed_name &ours, const ptx::declaration &theirs) {
    return ours.type->size == theirs.size();
  };
  for (auto [at, end] = kernels_.equal_range(stable_name(kernel.name)); at != end; ++at) {
    if (std::ranges::equal(at->second, kernel.parameters, has_size)) {
      return &at->second;
    }
  }
  return nullptr;
}

bool program_types::describes(const ptx::function &kernel) const {
  const std::vector<typed_name> *found = find(kernel);
  return found != nullptr && std::ranges::none_of(*found, [](const typed_name &each) {
           return each.type->is_untyped_pointer() && each.type->name == "ptr" && each.name.empty();
         });
}

std::vector<typed_name> program_types::parameters_of(const ptx::function &kernel) const {
  const std::vector<typed_name> *found = find(kernel);
  std::vector<typed_name> result = from_symbol(kernel);
  for (size_t index = 0; found != nullptr && index < result.size(); ++index) {
    const typed_name &declared = (*found)[index];
    const type_ref &spelled = result[index].type;
    // Prefer the mangled name to IR's untyped `ptr`, and to nvcc, which describes std::byte as
    // unsigned char.
    if (!spelled || (!declared.type->is_untyped_pointer() && !spelled->target->is_storage)) {
      result[index] = declared;
    }
  }
  return result;
}

typed_name program_types::variable(const ptx::declaration &declared) const {
  const std::string name = stable_name(declared.name);
  for (auto [at, end] = variables_.equal_range(name); at != end; ++at) {
    if (at->second->size == declared.size()) {
      return {name, at->second};
    }
  }
  return {.name = name};
}

std::string describe_parameters(const ptx::function &kernel, const program_types &types) {
  const std::vector<typed_name> *parameters = types.find(kernel);
  if (parameters == nullptr) {
    return loader::describe(kernel.parameters);
  }
  return join(*parameters, ", ", [](const typed_name &each) { return to_spec(*each.type); });
}

} // namespace ptxrt::toolchain
