// mov, and the conversions between state spaces.
#include "cpu/abi/limits.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/instructions/special_registers.hpp"

namespace ptxrt::cpu::lower {
namespace {

using kind = ptx::operand::kind;

ptx::type part_type(const step &s, size_t parts) {
  if (s.type.kind != ptx::type_kind::bits || (parts != 2 && parts != 4) ||
      s.type.width / parts < 8) {
    s.fail("a {} cannot be split in {}", s.type.name, parts);
  }
  return ptx::type_named(fmt::format(".b{}", s.type.width / parts));
}

value read_scalar(step &s, const ptx::operand &from) {
  if (from.form != kind::name || s.find_register(from) != nullptr) {
    return s.read(from, s.type);
  }
  if (const value special = read_special_register(s, from, s.type, fit::exact)) {
    return special;
  }
  if (s.type.is_float() || s.type == ptx::pred || from.is_negated || !from.component.empty()) {
    return s.read(from, s.type);
  }

  if (const ptx::function *code = s.function.module.outline.find_function(from.name);
      code != nullptr && code->is_kernel) {
    s.require_architecture(35);
  }
  return s.ir.resize(locate_symbol(s, from).address, s.type.width);
}

void move_vector(step &s, size_t count) {
  if (s.type == ptx::pred || count * s.type.size() > 16 || count == 8) {
    s.fail("a vector has 2 or 4 numbers, of at most 16 bytes in all");
  }
  std::vector<value> values;
  for (const ptx::operand &from : s.elements(as_axes(s.operands[1]), count)) {
    values.push_back(read_scalar(s, from));
  }
  for (const auto &[to, each] : llvm::zip(s.elements(s.operands[0], count), values)) {
    s.write(to, each, s.type);
  }
}

/// Either side may be a vector of the value's parts.
void move(step &s) {
  if (const size_t count = s.take_vector(); count > 1) {
    move_vector(s, count);
    return;
  }
  const std::vector<ptx::operand> to = s.elements(s.operands[0]);
  const std::vector<ptx::operand> from = s.elements(s.operands[1]);
  if (to.size() != 1) {
    const ptx::type part = part_type(s, to.size());
    const value whole = read_scalar(s, s.operands[1]);
    for (size_t index = 0; index < to.size(); ++index) {
      s.write(to[index], s.ir.part(whole, index, part.width), part);
    }
  } else if (from.size() != 1) {
    const ptx::type part = part_type(s, from.size());
    llvm::SmallVector<value, 4> parts;
    for (const ptx::operand &each : from) {
      parts.push_back(s.read(each, part));
    }
    s.out(s.ir.join(parts));
  } else {
    const bool may_be_braced =
        s.type.kind == ptx::type_kind::bits && s.operands[0].form != s.operands[1].form;
    s.operands[0] = may_be_braced ? to[0] : s.operands[0];
    s.out(read_scalar(s, may_be_braced ? from[0] : s.operands[1]));
  }
}

ptx::space require_space(step &s) {
  const ptx::space where = s.take_space();
  if (where == ptx::space::generic) {
    s.fail("it needs a state space");
  }
  return where;
}

void convert_address(step &s) {
  const ptx::space where = require_space(s);
  const value base = s.ir.getInt64(generic_base(s, where));
  if (const ptx::operand &from = s.operands[1];
      (from.form != kind::name && from.form != kind::integer) || from.is_negated ||
      !from.component.empty()) {
    s.fail("it takes a register or a variable");
  }
  if (s.find_register(s.operands[1]) != nullptr) {
    s.read({.name = s.operands[1].name}, s.type);
  }
  s.out(s.take(".to") ? s.ir.CreateSub(s.in(1), base)
                      : s.ir.CreateAdd(address_in(s, s.operands[1], where), base));
}

void test_space(step &s) {
  builder &ir = s.ir;
  const ptx::space where = require_space(s);
  const value address = s.in(1, ptx::u64);
  const auto within = [&](uint64_t start, uint64_t size) {
    return ir.CreateICmpULT(ir.CreateSub(address, ir.getInt64(start)), ir.getInt64(size));
  };
  const value is_constant = within(s.function.module.where.constants.start, limits::constant);
  // All that is in no other window is global, and the kernel's parameters count as global too.
  const value is_global = ir.CreateNot(
      ir.CreateOr(is_constant, within(shared_window, parameter_window - shared_window)));
  s.out(where == ptx::space::global     ? is_global
        : where == ptx::space::constant ? is_constant
                                        : within(generic_base(s, where), uint64_t{1} << 32),
        ptx::pred);
}

} // namespace

std::span<const rule> move_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"mov", ".pred.b16.b32.b64.b128.u16.u32.u64.s16.s32.s64.f32.f64", 2, 2, move},
      {"cvta", ".u64", 2, 2, convert_address},
      {"isspacep", "", 2, 2, test_space},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
