#include "loader/rewrite/sites/literals.hpp"

#include "loader/rewrite/sites/function_body.hpp"

#include <algorithm>

namespace ptxrt::loader {
namespace {

/// Larger arrays are not worth a copy in the table of sites.
constexpr uint64_t max_array_bytes = 1 << 20;

bool is_name_of_literal(std::string_view name) {
  // LLVM spells a dot `_$_`, and NVVM `$`. A number, or such a dot, may follow.
  for (const std::string_view stem :
       {"_$_str", "$str", "__PRETTY_FUNCTION__", "__FUNCTION__", "__func__"}) {
    if (name.starts_with(stem) &&
        (name == stem ||
         std::string_view("0123456789_$").find(name[stem.size()]) != std::string_view::npos)) {
      return true;
    }
  }
  // Rust names a constant after its hash.
  constexpr std::string_view rust = "alloc_";
  return name.starts_with(rust) && name.size() == rust.size() + 32 &&
         name.find_first_not_of("0123456789abcdef", rust.size()) == std::string_view::npos;
}

} // namespace

std::optional<std::string> initial_bytes(const ptx::declaration &variable) {
  if (variable.is_extern || variable.element.size() != 1 || variable.count > max_array_bytes ||
      variable.extents.size() != 1) {
    return std::nullopt;
  }
  std::string bytes;
  for (const ptx::token &word : variable.initializer) {
    if (const std::optional<uint64_t> byte = integer_of({&word, 1})) {
      bytes += static_cast<char>(*byte);
    } else if (word.text != "," && word.text != "{" && word.text != "}") {
      return std::nullopt;
    }
  }
  bytes.resize(std::max<size_t>(bytes.size(), variable.count));
  return bytes;
}

std::optional<std::string> literal_text(const ptx::outline &module, std::string_view symbol,
                                        bool may_be_unnamed) {
  const ptx::declaration *const variable = module.find_variable(symbol);
  if (variable == nullptr || variable->linked != ptx::linkage::internal ||
      (variable->where != ptx::space::global && variable->where != ptx::space::constant) ||
      !(is_name_of_literal(symbol) || (may_be_unnamed && symbol.starts_with("__unnamed_")))) {
    return std::nullopt;
  }
  const std::string bytes = initial_bytes(*variable).value_or("");
  const size_t end = bytes.find('\0');
  return end == std::string::npos ? std::nullopt : std::optional(bytes.substr(0, end));
}

} // namespace ptxrt::loader
