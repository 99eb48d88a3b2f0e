#include "cpu/lower/step.hpp"

#include "cpu/lower/watch.hpp"

#include <llvm/ADT/StringExtras.h>
#include <map>

namespace ptxrt::cpu::lower {
namespace {

using kind = ptx::operand::kind;

const std::multimap<std::string_view, rule> &all_rules() {
  static const auto table = [] {
    std::multimap<std::string_view, rule> rules;
    for (const auto family : {integer_rules(), bit_rules(), float_rules(), comparison_rules(),
                              conversion_rules(), move_rules(), memory_rules(), async_copy_rules(),
                              control_rules(), stack_rules(), collective_rules()}) {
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

bool is_type(std::string_view modifier) { return ptx::find_type(modifier).has_value(); }

} // namespace

step::step(function_context &function, const ptx::instruction &source)
    : function(function), ir(function.ir), source_(source), modifiers_(source.modifiers) {}

void step::lower(function_context &function, const ptx::instruction &source) {
  step self(function, source);
  const rule &row = self.find_rule();
  self.require_architecture(row.since);
  self.operands = source.parse_operands();
  self.require_operands(
      std::clamp<size_t>(self.operands.size(), row.min_operands, row.max_operands));

  note_annotation(self);
  builder &ir = function.ir;
  if (source.guard) {
    ir.when(decide_by(self, self.read(*source.guard, ptx::pred)), [&] { row.lower(self); });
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

const rule &step::find_rule() {
  const auto first_type = std::ranges::find_if(modifiers_, is_type);
  const auto [begin, end] = all_rules().equal_range(source_.opcode);
  for (const auto &[opcode, row] : std::ranges::subrange(begin, end)) {
    if (first_type == modifiers_.end() ? row.types.empty() : lists(row.types, *first_type)) {
      type = row.types.empty() ? ptx::type{} : take_type(row.types);
      return row;
    }
  }
  throw ptx::error(line(), "the CPU device does not support the instruction '{}'",
                   source_.spelling());
}

bool step::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) {
    return false;
  }
  modifiers_.erase(found);
  return true;
}

std::optional<size_t> step::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto *found =
      std::ranges::find_if(modifiers, [&](std::string_view each) { return take(each); });
  return found == modifiers.end() ? std::nullopt : std::optional<size_t>(found - modifiers.begin());
}

size_t step::require_one_of(std::initializer_list<std::string_view> modifiers) {
  if (const std::optional<size_t> found = take_one_of(modifiers)) {
    return *found;
  }
  fail("it needs one of {}", llvm::join(modifiers, " "));
}

std::optional<rounding> step::take_rounding() {
  const std::optional<size_t> found = take_one_of({".rn", ".rz", ".rm", ".rp"});
  return found ? std::optional(static_cast<rounding>(*found)) : std::nullopt;
}

ptx::space step::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<ptx::space> found = ptx::find_space(modifier);
        found && found != ptx::space::reg) {
      take(modifier);
      return *found;
    }
  }
  return ptx::space::generic;
}

ptx::type step::take_type(std::string_view allowed) {
  const auto found = std::ranges::find_if(modifiers_, is_type);
  if (found == modifiers_.end() || !lists(allowed, *found)) {
    fail("it needs one of the types {}", allowed);
  }
  const ptx::type result = ptx::type_named(*found);
  modifiers_.erase(found);
  return result;
}

void step::require_operands(size_t count) const {
  if (operands.size() != count) {
    fail("it has {} operands, and takes {}", operands.size(), count);
  }
}

void step::require_architecture(uint32_t since) const {
  if (function.module.outline.architecture < since) {
    fail("it needs .target sm_{} or later", since);
  }
}

llvm::Type *step::type_of(ptx::type which) {
  return which == ptx::f32   ? ir.getFloatTy()
         : which == ptx::f64 ? ir.getDoubleTy()
                             : ir.getIntNTy(which.width);
}

variable *step::find_register(const ptx::operand &operand) {
  variable *found = function.find_variable(operand.name);
  return found != nullptr && found->declared.where == ptx::space::reg ? found : nullptr;
}

variable &step::checked_register(const ptx::operand &operand, ptx::type as, fit width) {
  if (operand.form != kind::name) {
    fail("an operand must be a register of type {}", as.name);
  }
  variable *found = find_register(operand);
  if (found == nullptr || !operand.component.empty() || operand.value != 0) {
    fail("'{}{}' is not a declared register", operand.name, operand.component);
  }
  const ptx::type held = found->declared.element;
  const bool kinds_agree = held.kind == as.kind || (held.is_integer() && as.is_integer()) ||
                           (held.kind == ptx::type_kind::bits && as != ptx::pred) ||
                           (as.kind == ptx::type_kind::bits && held != ptx::pred);
  const bool may_be_wider = width == fit::or_wider && !(held.is_float() && as.is_float());
  if (!kinds_agree || held.width < as.width || (held.width > as.width && !may_be_wider) ||
      (operand.is_negated && as != ptx::pred)) {
    fail("'{}' is {}, and must fit {}", operand.name, held.name, as.name);
  }
  return *found;
}

value step::read(const ptx::operand &from, ptx::type as, fit width) {
  value bits = nullptr;
  if (from.is_constant()) {
    const std::optional<uint64_t> constant = from.bits_as(as);
    if (!constant) {
      fail("a constant is not of type {}", as.name);
    }
    bits =
        as == ptx::pred ? ir.getInt1(*constant != 0) : ir.resize(ir.getInt64(*constant), as.width);
  } else {
    const variable &source = checked_register(from, as, width);
    bits = ir.resize(ir.CreateLoad(ir.getIntNTy(source.declared.element.width), source.storage),
                     as.width);
    bits = from.is_negated ? ir.CreateNot(bits) : bits;
  }
  return ir.CreateBitCast(bits, type_of(as));
}

void step::write(const ptx::operand &to, value result, ptx::type as, fit width) {
  if (to.form == kind::name && to.name == "_") {
    return;
  }
  if (to.is_negated) {
    fail("a result cannot be negated");
  }
  const variable &target = checked_register(to, as, width);
  const value bits = ir.CreateBitCast(result, ir.getIntNTy(as.width));
  ir.CreateStore(ir.resize(bits, target.declared.element.width, as.is_signed()), target.storage);
}

void step::out(value result, ptx::type as) {
  if (operands[0].name == "_") {
    fail("its result cannot be discarded");
  }
  write(operands[0], result, as);
}

void step::out_pair(value first, ptx::type as, value predicate) {
  if (operands[0].form != kind::pair) {
    write(operands[0], first, as);
    return;
  }
  write(operands[0].items[0], first, as);
  write(operands[0].items[1], predicate, ptx::pred);
}

} // namespace ptxrt::cpu::lower
