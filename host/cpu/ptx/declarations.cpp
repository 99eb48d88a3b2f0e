#include "cpu/ptx/declarations.hpp"

#include "cpu/ptx/unsupported.hpp"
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

struct directive_rule {
  std::string_view name;
  bool is_of_kernels;
  bool has_values;
  uint32_t architecture = 0;
  uint32_t version = 0;
};

constexpr auto directive_rules = std::to_array<directive_rule>({
    {".minnctapersm", true, true},
    {".maxnctapersm", true, true},
    {".maxnreg", true, true},
    {".maxclusterrank", true, true, 90, 78},
    {".reqnctapercluster", true, true, 90, 78},
    {".explicitcluster", true, false, 90, 78},
    {".blocksareclusters", true, false, 90, 90},
    {".noreturn", false, false},
    {".abi_preserve", false, true, 80, 90},
    {".abi_preserve_control", false, true, 80, 90},
});

const function_directive *find_directive(const function &item, std::string_view name) {
  const auto found = std::ranges::find(item.other_directives, name,
                                       [](const auto &each) { return each.name.text; });
  return found == item.other_directives.end() ? nullptr : &*found;
}

void check_directive(const outline &module, const function &item, const function_directive &given) {
  const auto [kind, line, name] = given.name;
  const auto *rule = std::ranges::find(directive_rules, name, &directive_rule::name);
  if (rule == directive_rules.end()) {
    throw error(line, "the CPU device does not support the directive '{}'", name);
  }
  if (rule->is_of_kernels != item.is_kernel) {
    throw error(line, "only a {} can have {}", rule->is_of_kernels ? "kernel" : "device function",
                name);
  }
  if (name == ".noreturn" && !item.results.empty()) {
    throw error(line, "only a device function without a result can have {}", name);
  }
  if (rule->has_values != given.values.has_value()) {
    throw error(line, "{} takes {} number", name, rule->has_values ? "a" : "no");
  }
  if (module.architecture < rule->architecture || module.version < rule->version) {
    throw error(line, "{} needs .target sm_{} and .version {}.{}, or later", name,
                rule->architecture, rule->version / 10, rule->version % 10);
  }
}

void check_directives(const outline &module, const function &item) {
  for (const function_directive &each : item.other_directives) {
    check_directive(module, item, each);
  }
  if (find_directive(item, ".maxclusterrank") != nullptr &&
      find_directive(item, ".reqnctapercluster") != nullptr) {
    throw error(item.line, "'{}' cannot have both .maxclusterrank and .reqnctapercluster",
                item.name);
  }
  if (!item.is_kernel && (item.max_threads || item.required_threads)) {
    throw error(item.line, "only a kernel can have .maxntid or .reqntid");
  }
  if (item.max_threads && item.required_threads) {
    throw error(item.line, "'{}' cannot have both .maxntid and .reqntid", item.name);
  }
}

void check_function(const outline &module, const function &item) {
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
    check_directives(module, item);
  }
}

} // namespace

declaration with_whole_set(declaration item) {
  if (item.numbered != 0) {
    item.count = stride_of(item) / item.element.size() * item.numbered;
  }
  return item;
}

void check_declarations(const outline &module) {
  for (const declaration &item : module.variables) {
    check_type(item);
    if (item.where == space::shared && !item.initializer.empty()) {
      throw error(item.line, "'{}' is shared, and cannot have an initialiser", item.name);
    }
  }
  for (const function &item : module.functions) {
    check_function(module, item);
  }
  for (const token &alias : module.aliases) {
    require_declared(module, alias.text, alias.line);
  }
}

void require_supported_head(const function &item) {
  if (is_variadic(item.parameters)) {
    throw unsupported(item.line, "the CPU device does not support the open size of parameter '{}'",
                      item.parameters.back().name);
  }
  if (const function_directive *shape = find_directive(item, ".reqnctapercluster");
      shape != nullptr && shape->values != dim3{}) {
    throw unsupported(shape->name.line,
                      "the CPU device does not support the directive '.reqnctapercluster' with "
                      "more than one block: each block is a cluster of its own{}",
                      older_target_advice);
  }
}

bool has_explicit_cluster(const function &item) {
  return find_directive(item, ".reqnctapercluster") != nullptr ||
         find_directive(item, ".explicitcluster") != nullptr;
}

void check_inner_variable(const declaration &item) {
  if (!item.initializer.empty() && !is_static(item)) {
    throw error(item.line, "'{}' has an initialiser, and so must be .global or .const", item.name);
  }
  check_type(item);
  if (item.count == 0 && item.initializer.empty()) {
    throw error(item.line, "'{}' needs a size", item.name);
  }
  if (item.numbered != 0 && (item.vector_length != item.count || !item.initializer.empty())) {
    throw error(item.line, "'{}' is numbered, and so cannot be an array or have an initialiser",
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
