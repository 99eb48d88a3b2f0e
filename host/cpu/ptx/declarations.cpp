#include "cpu/ptx/declarations.hpp"

#include "ptx/link.hpp"

#include <algorithm>

namespace ptxrt::ptx {
namespace {

void check_type(const declaration &item) {
  const bool is_register = item.where == space::reg;
  const bool is_vector = item.vector_length != 1;
  const bool is_array = item.extents.size() > (is_vector ? 1 : 0);
  if (is_vector && (item.vector_length * item.element.size() > 16 || item.element == pred)) {
    throw error(item.line, "vector '{}' must hold numbers, of at most 16 bytes", item.name);
  }
  if (is_register
          ? is_array
          : item.where == space::param && (is_vector || item.element.lanes() == 2) && !is_array) {
    throw error(item.line, "'{}' cannot have this type in this state space", item.name);
  }
  if (!is_register && item.element == pred) {
    throw error(item.line, "'{}' must be a register", item.name);
  }
}

void check_parameter(const function &owner, const declaration &item) {
  if (item.where != space::param && (owner.is_kernel || item.where != space::reg)) {
    throw error(item.line, "parameter '{}' must be in .param{}", item.name,
                owner.is_kernel ? "" : " or .reg");
  }
  if (item.numbered != 0) {
    throw error(item.line, "parameter '{}' cannot be numbered", item.name);
  }
  if (owner.body) {
    check_type(item);
  }
}

void check_directives(const function &item) {
  constexpr auto of_kernels =
      std::to_array<std::string_view>({".minnctapersm", ".maxnctapersm", ".maxnreg"});
  for (const token &directive : item.other_directives) {
    const bool is_of_kernels = std::ranges::find(of_kernels, directive.text) != of_kernels.end();
    if (!is_of_kernels && directive.text != ".noreturn") {
      throw error(directive.line, "the CPU device does not support the directive '{}'",
                  directive.text);
    }
    if (is_of_kernels != item.is_kernel || !item.results.empty()) {
      throw error(directive.line, "only a {} can have {}",
                  is_of_kernels ? "kernel" : "device function without a result", directive.text);
    }
  }
  if (!item.is_kernel && (item.max_threads || item.required_threads)) {
    throw error(item.line, "only a kernel can have .maxntid or .reqntid");
  }
  if (item.max_threads && item.required_threads) {
    throw error(item.line, "'{}' cannot have both .maxntid and .reqntid", item.name);
  }
}

void check_function(const function &item) {
  for (const declaration &result : item.results) {
    check_parameter(item, result);
    if (item.body && item.results.size() > 1 && result.where != space::reg) {
      throw error(result.line, "'{}' has several results, and so they must be registers",
                  item.name);
    }
  }
  for (const declaration &parameter : item.parameters) {
    check_parameter(item, parameter);
  }
  if (item.body) {
    check_directives(item);
  }
}

} // namespace

void check_declarations(const outline &module) {
  for (const declaration &item : module.variables) {
    check_type(item);
    if (item.where == space::shared && !item.initializer.empty()) {
      throw error(item.line, "'{}' is shared, and cannot have an initialiser", item.name);
    }
  }
  std::ranges::for_each(module.functions, check_function);
  for (const token &alias : module.aliases) {
    require_declared(module, alias.text, alias.line);
  }
}

void check_inner_variable(const declaration &item) {
  if (!item.initializer.empty() && !is_static(item)) {
    throw error(item.line, "'{}' has an initialiser, and so must be .global or .const", item.name);
  }
  check_type(item);
  if (item.count == 0 && item.initializer.empty()) {
    throw error(item.line, "'{}' needs a size", item.name);
  }
  if (item.numbered != 0 && item.where != space::reg) {
    throw error(item.line, "'{}' is numbered, which the CPU device supports only for registers",
                item.name);
  }
}

void require_declared_before(const outline &module, std::string_view name, std::string_view place,
                             uint32_t line) {
  // In a linked image, a use may precede its definition. Each input has passed this check alone.
  if (const std::optional<std::string_view> first = module.first_declaration(name);
      first && first->begin() >= place.begin() && !is_linked_image(module.source())) {
    throw error(line, "'{}' is used before it is declared", name);
  }
}

} // namespace ptxrt::ptx
