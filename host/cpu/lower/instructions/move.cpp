// mov, and cvta and isspacep for the addresses of state spaces.
#include "cpu/abi/limits.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/instructions/special_registers.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

using kind = ptx::operand::kind;

ptx::type part_type(const instruction_lowering &op, size_t parts) {
  if (op.type.kind != ptx::type_kind::bits || (parts != 2 && parts != 4) ||
      op.type.width / parts < 8) {
    op.fail("a {} cannot be split in {}", op.type.name, parts);
  }
  return ptx::type_named(fmt::format(".b{}", op.type.width / parts));
}

value read_scalar(instruction_lowering &op, const ptx::operand &from) {
  if (from.form != kind::name || op.find_register(from) != nullptr) {
    return op.read(from, op.type);
  }
  if (const value special = read_special_register(op, from, op.type, type_check::strict)) {
    return special;
  }
  if (op.type.is_float() || op.type == ptx::pred || from.is_negated || !from.component.empty()) {
    return op.read(from, op.type);
  }

  if (const ptx::function *code = op.module.outline.find_function(from.name);
      code != nullptr && code->is_kernel) {
    op.require_architecture(35);
  }
  return op.ir.resize(address_of_symbol(op, from).address, op.type.width);
}

void move_vector(instruction_lowering &op, size_t count) {
  if (op.type == ptx::pred || count * op.type.size() > 16 || count == 8) {
    op.fail("a vector has 2 or 4 numbers, of at most 16 bytes in all");
  }
  std::vector<value> values;
  for (const ptx::operand &from : op.elements(expand_special_vector(op.operands[1]), count)) {
    values.push_back(read_scalar(op, from));
  }
  for (const auto &[to, each] : llvm::zip(op.elements(op.operands[0], count), values)) {
    op.write(to, each, op.type);
  }
}

/// Either side may be a vector of the value's parts.
void move(instruction_lowering &op) {
  if (const size_t count = op.take_vector(); count > 1) {
    move_vector(op, count);
    return;
  }
  const std::vector<ptx::operand> to = op.elements(op.operands[0]);
  const std::vector<ptx::operand> from = op.elements(op.operands[1]);
  if (to.size() != 1) {
    const ptx::type part = part_type(op, to.size());
    const value whole = read_scalar(op, op.operands[1]);
    for (size_t index = 0; index < to.size(); ++index) {
      op.write(to[index], op.ir.part(whole, index, part.width), part);
    }
  } else if (from.size() != 1) {
    const ptx::type part = part_type(op, from.size());
    llvm::SmallVector<value, 4> parts;
    for (const ptx::operand &each : from) {
      parts.push_back(op.read(each, part));
    }
    op.out(op.ir.concat(parts));
  } else {
    const bool may_be_braced =
        op.type.kind == ptx::type_kind::bits && op.operands[0].form != op.operands[1].form;
    op.operands[0] = may_be_braced ? to[0] : op.operands[0];
    op.out(read_scalar(op, may_be_braced ? from[0] : op.operands[1]));
  }
}

ptx::space require_space(instruction_lowering &op) {
  const ptx::space where = op.take_space();
  if (where == ptx::space::generic) {
    op.fail("it needs a state space");
  }
  return where;
}

void convert_address(instruction_lowering &op) {
  const ptx::space where = require_space(op);
  const value base = op.ir.getInt64(generic_base(op, where));
  if (const ptx::operand &from = op.operands[1];
      (from.form != kind::name && from.form != kind::integer) || from.is_negated ||
      !from.component.empty()) {
    op.fail("it takes a register or a variable");
  }
  if (op.find_register(op.operands[1]) != nullptr) {
    op.read({.name = op.operands[1].name}, op.type);
  }
  op.out(op.take(".to") ? op.ir.CreateSub(op.in(1), base)
                        : op.ir.CreateAdd(address_in(op, op.operands[1], where), base));
}

void test_space(instruction_lowering &op) {
  builder &ir = op.ir;
  const ptx::space where = require_space(op);
  const value address = op.in(1, ptx::u64);
  const auto within = [&](uint64_t start, uint64_t size) {
    return ir.CreateICmpULT(ir.CreateSub(address, ir.getInt64(start)), ir.getInt64(size));
  };
  const value is_constant = within(op.module.where.constants.start, limits::constant);
  // All that is in no other window is global, and the kernel's parameters count as global too.
  const value is_global = ir.CreateNot(
      ir.CreateOr(is_constant, within(shared_window, parameter_window - shared_window)));
  op.out(where == ptx::space::global     ? is_global
         : where == ptx::space::constant ? is_constant
                                         : within(generic_base(op, where), uint64_t{1} << 32),
         ptx::pred);
}

const table<rule> move_rules = {
    {"mov", ".pred.b16.b32.b64.b128.u16.u32.u64.s16.s32.s64.f32.f64", 2, 2, move},
    {"cvta", ".u64", 2, 2, convert_address},
    {"isspacep", "", 2, 2, test_space},
};

const table<requirement> move_requirements = {
    {"cvta|isspacep .const", 0, 31},
    {"cvta|isspacep .param|.param::entry", 70, 77},
};

} // namespace
} // namespace ptxrt::cpu::lower
