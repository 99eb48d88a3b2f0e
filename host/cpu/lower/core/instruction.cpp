#include "cpu/lower/core/instruction.hpp"

#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

#include <llvm/ADT/StringExtras.h>
#include <map>

namespace ptxrt::cpu::lower {
namespace {

const std::multimap<std::string_view, rule> &all_rules() {
  static const auto table = [] {
    std::multimap<std::string_view, rule> rules;
    for (const auto family :
         {integer_rules(), bit_rules(), float_rules(), comparison_rules(), conversion_rules(),
          video_rules(), move_rules(), memory_rules(), atomic_rules(), fence_rules(), hint_rules(),
          mbarrier_rules(), async_copy_rules(), control_rules(), stack_rules(),
          collective_rules()}) {
      for (const rule &row : family) {
        rules.emplace(row.opcode, row);
      }
    }
    return rules;
  }();
  return table;
}

bool lists(std::string_view types, std::string_view name) {
  return types.ends_with(name) || types.find(std::string(name) + '.') != std::string_view::npos;
}

bool is_type(std::string_view modifier) { return ptx::find_instruction_type(modifier).has_value(); }

} // namespace

instruction_lowering::instruction_lowering(function_lowering &function,
                                           const ptx::instruction &source)
    : function(function), ir(function.ir), source_(source), modifiers_(source.modifiers) {}

void instruction_lowering::lower(function_lowering &function, const ptx::instruction &source) {
  instruction_lowering self(function, source);
  check_availability(self);
  const rule &row = self.find_rule();
  self.operands = source.parse_operands();
  self.require_operands(
      std::clamp<size_t>(self.operands.size(), row.min_operands, row.max_operands));

  instrument_annotation(self);
  builder &ir = function.ir;
  const value guard =
      source.guard ? initialised_condition(self, self.read(*source.guard, ptx::pred)) : nullptr;
  if (function.flow) {
    function.flow->add_instruction(source, self.operands, ir.GetInsertBlock());
  }
  if (guard != nullptr) {
    ir.if_then(guard, [&] { row.lower(self); });
  } else {
    row.lower(self);
    if (ir.GetInsertBlock()->getTerminator() != nullptr) {
      ir.SetInsertPoint(ir.new_block());
    }
  }
  if (!self.modifiers_.empty()) {
    self.fail("the CPU device does not support {} here", self.modifiers_.front());
  }
}

const rule &instruction_lowering::find_rule() {
  std::string name(source_.opcode);
  if (!modifiers_.empty() && all_rules().contains(name + std::string(modifiers_.front()))) {
    name += modifiers_.front();
    modifiers_.erase(modifiers_.begin());
  }
  const auto first_type = std::ranges::find_if(modifiers_, is_type);
  const auto [begin, end] = all_rules().equal_range(name);
  for (const auto &[opcode, row] : std::ranges::subrange(begin, end)) {
    if (first_type == modifiers_.end() ? row.types.empty() : lists(row.types, *first_type)) {
      type = row.types.empty() ? ptx::type{} : take_type(row.types);
      return row;
    }
  }
  throw ptx::error(line(), "the CPU device does not support the instruction '{}'",
                   source_.spelling());
}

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

void instruction_lowering::require_operands(size_t count) const {
  if (operands.size() != count) {
    fail("it has {} operands, and takes {}", operands.size(), count);
  }
}

void instruction_lowering::require_architecture(uint32_t since) const {
  if (function.module.outline.architecture < since) {
    fail("it needs .target sm_{} or later", since);
  }
}

void instruction_lowering::require_version(uint32_t since) const {
  if (function.module.outline.version < since) {
    fail("it needs .version {}.{} or later", since / 10, since % 10);
  }
}

} // namespace ptxrt::cpu::lower
