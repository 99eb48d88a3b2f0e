#include "cpu/lower/core/instruction.hpp"

#include <llvm/ADT/StringExtras.h>

namespace ptxrt::cpu::lower {
namespace {

bool lists(std::string_view types, std::string_view name) {
  return types.ends_with(name) || types.find(std::string(name) + '.') != std::string_view::npos;
}

bool is_type(std::string_view modifier) { return ptx::find_instruction_type(modifier).has_value(); }

} // namespace

bool instruction_lowering::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) {
    return false;
  }
  modifiers_.erase(found);
  return true;
}

std::optional<size_t>
instruction_lowering::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto *found =
      std::ranges::find_if(modifiers, [&](std::string_view each) { return take(each); });
  return found == modifiers.end() ? std::nullopt : std::optional<size_t>(found - modifiers.begin());
}

size_t instruction_lowering::require_one_of(std::initializer_list<std::string_view> modifiers) {
  if (const std::optional<size_t> found = take_one_of(modifiers)) {
    return *found;
  }
  fail("it needs one of {}", llvm::join(modifiers, " "));
}

std::optional<rounding> instruction_lowering::take_rounding() {
  const std::optional<size_t> found = take_one_of({".rn", ".rz", ".rm", ".rp"});
  return found ? std::optional(static_cast<rounding>(*found)) : std::nullopt;
}

rounding instruction_lowering::require_rounding() {
  return static_cast<rounding>(require_one_of({".rn", ".rz", ".rm", ".rp"}));
}

size_t instruction_lowering::take_vector() {
  const std::optional<size_t> found = take_one_of({".v2", ".v4", ".v8"});
  return found ? 2 << *found : 1;
}

ptx::space instruction_lowering::take_space() {
  if (take(".shared::cluster")) {
    return ptx::space::shared;
  }
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<ptx::space> found = ptx::find_space(modifier);
        found && found != ptx::space::reg) {
      take(modifier);
      return *found;
    }
  }
  return ptx::space::generic;
}

ptx::type instruction_lowering::take_type(std::string_view allowed) {
  const auto found = std::ranges::find_if(modifiers_, is_type);
  if (found == modifiers_.end() || !lists(allowed, *found)) {
    fail("it needs one of the types {}", allowed);
  }
  const ptx::type result = ptx::type_named(*found);
  modifiers_.erase(found);
  return result;
}

bool instruction_lowering::match_type(std::string_view allowed) {
  const auto first = std::ranges::find_if(modifiers_, is_type);
  if (first == modifiers_.end() || !lists(allowed, *first)) {
    return first == modifiers_.end() && allowed.empty();
  }
  type = take_type(allowed);
  return true;
}

void instruction_lowering::require_all_modifiers_taken() const {
  if (!modifiers_.empty()) {
    fail("the CPU device does not support {} here", modifiers_.front());
  }
}

void instruction_lowering::require_operands(size_t count) const {
  if (operands.size() != count) {
    fail("it has {} operands, and takes {}", operands.size(), count);
  }
}

void instruction_lowering::require_architecture(uint32_t minimum) const {
  if (module.outline.architecture < minimum) {
    fail("it needs .target sm_{} or later", minimum);
  }
}

void instruction_lowering::require_version(uint32_t minimum) const {
  if (module.outline.version < minimum) {
    fail("it needs .version {}.{} or later", minimum / 10, minimum % 10);
  }
}

} // namespace ptxrt::cpu::lower
