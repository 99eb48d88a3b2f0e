// The part of `instruction_lowering` that reads, writes and type-checks operands.
#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {
namespace {

using kind = ptx::operand::kind;

constexpr auto components =
    std::to_array<std::string_view>({".x", ".y", ".z", ".w", ".r", ".g", ".b", ".a"});

bool is_compatible(ptx::type declared_type, ptx::type as, type_check check) {
  if (declared_type == ptx::pred || as == ptx::pred) {
    return declared_type == as;
  }
  const bool is_untyped =
      declared_type.kind == ptx::type_kind::bits || as.kind == ptx::type_kind::bits;
  const bool are_integers = declared_type.is_integer() && as.is_integer() && as.lanes() == 1;
  return (declared_type == as || is_untyped || are_integers) &&
         (declared_type.width == as.width ||
          (declared_type.width > as.width && check == type_check::relaxed));
}

bool has_constants(ptx::type type) {
  return type.is_float() ? type == ptx::f32 || type == ptx::f64 : type.lanes() == 1;
}

/// The registers of a vector must have one width, and must not mix integers with floats.
void check_element_types(instruction_lowering &op, const std::vector<ptx::operand> &items) {
  std::set<uint32_t> widths;
  std::set<bool> are_floats;
  for (const ptx::operand &item : items) {
    if (const variable *named = op.find_register(item)) {
      if (item.value != 0) {
        op.fail("a register in a vector cannot have an offset");
      }
      const ptx::type declared_type = named->declared.element;
      widths.insert(declared_type.width);
      if (declared_type.kind != ptx::type_kind::bits) {
        are_floats.insert(declared_type.is_float());
      }
    } else if (item.is_constant()) {
      are_floats.insert(item.form != kind::integer);
    }
  }
  if (widths.size() > 1 || are_floats.size() > 1) {
    op.fail("the elements of a vector differ in type");
  }
}

} // namespace

llvm::Type *instruction_lowering::type_of(ptx::type which) {
  return which == ptx::f32   ? ir.getFloatTy()
         : which == ptx::f64 ? ir.getDoubleTy()
                             : ir.getIntNTy(which.width);
}

uint64_t instruction_lowering::constant(size_t index, uint64_t min, uint64_t max) const {
  const ptx::operand &given = operands[index];
  if (given.form != kind::integer || given.value < min || given.value > max) {
    fail("operand {} must be a constant from {} to {}", index + 1, min, max);
  }
  return given.value;
}

variable *instruction_lowering::find_register(const ptx::operand &operand) {
  variable *found = function.find_variable(operand.name);
  return found != nullptr && found->declared.where == ptx::space::reg ? found : nullptr;
}

std::vector<ptx::operand> instruction_lowering::elements(const ptx::operand &operand) {
  if (operand.form == kind::vector) {
    check_element_types(*this, operand.items);
    return operand.items;
  }
  const variable *named = find_register(operand);
  if (named == nullptr || !named->declared.is_aggregate || !operand.component.empty()) {
    return {operand};
  }
  std::vector<ptx::operand> all(named->declared.count, operand);
  for (size_t index = 0; index < all.size(); ++index) {
    all[index].component = components[index];
  }
  return all;
}

std::vector<ptx::operand> instruction_lowering::elements(const ptx::operand &operand,
                                                         size_t count) {
  std::vector<ptx::operand> all = elements(operand);
  if (all.size() != count) {
    fail("an operand has {} element(s), and must have {}", all.size(), count);
  }
  return all;
}

std::pair<value, uint32_t> instruction_lowering::checked_register(const ptx::operand &operand,
                                                                  ptx::type as, type_check check) {
  if (operand.form != kind::name) {
    fail("an operand must be a register of type {}", as.name);
  }
  const variable *found = find_register(operand);
  const size_t place = std::ranges::find(components, operand.component) - components.begin();
  if (found == nullptr || (found->declared.is_aggregate
                               ? place == components.size() || place % 4 >= found->declared.count
                               : !operand.component.empty())) {
    fail("'{}{}' is not a declared scalar register", operand.name, operand.component);
  }
  const ptx::type declared_type = found->declared.element;
  if (!is_compatible(declared_type, as, check) || (operand.is_negated && as != ptx::pred)) {
    fail("'{}' is {}, and must fit {}", operand.name, declared_type.name, as.name);
  }
  return {found->declared.is_aggregate ? ir.offset(found->storage, place % 4 * declared_type.size())
                                       : found->storage,
          declared_type.width};
}

value instruction_lowering::read(const ptx::operand &from, ptx::type as, type_check check) {
  value bits = nullptr;
  if (from.is_constant()) {
    const std::optional<uint64_t> constant = from.bits_as(as);
    if (!constant || !has_constants(as)) {
      fail("a constant is not of type {}", as.name);
    }
    bits =
        as == ptx::pred ? ir.getInt1(*constant != 0) : ir.resize(ir.getInt64(*constant), as.width);
  } else {
    const auto [storage, register_width] = checked_register(from, as, check);
    bits = ir.resize(ir.CreateLoad(ir.getIntNTy(register_width), storage), as.width);
    bits = from.is_negated ? ir.CreateNot(bits) : bits;
    if (from.value != 0) {
      if (as.is_float() || as == ptx::pred || as.lanes() != 1 || as.width > 64 ||
          !from.component.empty()) {
        fail("only a scalar integer register can have an offset");
      }
      bits = ir.CreateAdd(bits, builder::int_like(bits, from.value));
    }
  }
  return ir.CreateBitCast(bits, type_of(as));
}

std::pair<value, uint32_t> instruction_lowering::checked_result(const ptx::operand &to,
                                                                ptx::type as, type_check check) {
  if (to.is_negated || to.value != 0) {
    fail("a result must be a register, with nothing around it");
  }
  return is_sink(to) ? std::pair<value, uint32_t>() : checked_register(to, as, check);
}

void instruction_lowering::write(const ptx::operand &to, value result, ptx::type as,
                                 type_check check) {
  if (const auto [storage, register_width] = checked_result(to, as, check); storage != nullptr) {
    const value bits = ir.CreateBitCast(result, ir.getIntNTy(as.width));
    ir.CreateStore(ir.resize(bits, register_width, as.is_signed()), storage);
  }
}

void instruction_lowering::out(value result, ptx::type as, type_check check) {
  if (is_sink(operands[0])) {
    fail("its result cannot be discarded");
  }
  write(operands[0], result, as, check);
}

void instruction_lowering::out_pair(value first, ptx::type as, value predicate) {
  if (operands[0].form != kind::pair) {
    write(operands[0], first, as);
    return;
  }
  if (std::ranges::all_of(operands[0].items, is_sink)) {
    fail("only one of its results can be discarded");
  }
  write(operands[0].items[0], first, as);
  write(operands[0].items[1], predicate, ptx::pred);
}

} // namespace ptxrt::cpu::lower
