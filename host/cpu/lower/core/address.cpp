#include "cpu/lower/core/address.hpp"

#include "cpu/lower/passes/bounds_check.hpp"
#include "cpu/ptx/declarations.hpp"

namespace ptxrt::cpu::lower {
namespace {

value shared_address(instruction_lowering &op, size_t index) {
  builder &ir = op.ir;
  op.function.info.shared_used.insert(index);
  const value table = ir.load_invariant(op.function.block, &block_state::shared_addresses);
  return ir.resize(
      ir.invariant(ir.CreateLoad(ir.getInt32Ty(), ir.offset(table, index * sizeof(uint32_t)))), 64);
}

symbol_address address_of_name(instruction_lowering &op, std::string_view name) {
  if (const variable *inner = op.function.find_variable(name)) {
    const value start = inner->address_space == ptx::space::shared
                            ? shared_address(op, inner->shared_index)
                            : inner->address;
    if (start == nullptr) {
      op.fail("'{}' has no address", name);
    }
    const uint64_t offset = inner->number * ptx::stride_of(inner->declared);
    return {offset == 0 ? start : op.ir.CreateAdd(start, op.ir.getInt64(offset)),
            inner->address_space};
  }
  ptx::require_declared(op.module.outline, name, op.line());
  if (const auto shared = op.module.shared_indices.find(name);
      shared != op.module.shared_indices.end()) {
    return {shared_address(op, shared->second), ptx::space::shared};
  }
  if (const auto placed = op.module.where.addresses.find(name);
      placed != op.module.where.addresses.end()) {
    return {op.ir.getInt64(placed->second), op.module.outline.find_variable(name)->where};
  }
  if (const ptx::function *code = op.module.outline.find_function(name);
      code != nullptr && code->body) {
    op.module.take_address_of(name);
    return {op.ir.getInt64(op.module.where.function_address(op.module.index_of(*code))),
            ptx::space::generic};
  }
  if (op.module.outline.first_declaration(name)) {
    op.refuse("'{}' is declared, but not defined", name);
  }
  op.fail("'{}' is not defined in this module, or is a special register that the CPU device does "
          "not support",
          name);
}

memory_range range_of_space(instruction_lowering &op, ptx::space where) {
  builder &ir = op.ir;
  if (where == ptx::space::constant) {
    const region &constants = op.module.where.constants;
    return {ir.getInt64(space_origin), ir.getInt64(constants.readable),
            ir.host_pointer(constants.host)};
  }
  return window_range(ir, op.function.thread, op.function.block,
                      where == ptx::space::local ? op.function.local_top() : nullptr, where);
}

/// A parameter that is accessed by name is checked now, and not at run time.
value named_parameter(instruction_lowering &op, const variable &parameter, uint64_t offset,
                      uint32_t size, access_kind kind) {
  const ptx::declaration &declared = parameter.declared;
  const bool may_widen = kind == access_kind::load && parameter.use != parameter_use::kernel_input;
  const uint64_t extent = may_widen ? padded_size(declared) : declared.size();
  if (offset >= declared.size() || size > extent - offset) {
    // ptxas accepts this, so the module loads.
    op.refuse("it reaches outside the {} bytes of '{}'", declared.size(), declared.name);
  }
  if (parameter.use != parameter_use::read_write &&
      (parameter.use == parameter_use::result) == (kind == access_kind::load)) {
    op.fail("parameter '{}' is {}", declared.name,
            kind == access_kind::load ? "write-only" : "read-only");
  }
  return op.ir.offset(parameter.storage, offset);
}

uint64_t element_size(instruction_lowering &op, std::string_view array) {
  const variable *inner = op.function.find_variable(array);
  const ptx::declaration *item =
      inner != nullptr ? &inner->declared : op.module.outline.find_variable(array);
  if (item == nullptr || item->where == ptx::space::reg || !item->is_aggregate) {
    op.fail("'{}' is not an array", array);
  }
  return uint64_t{item->element.size()} * item->vector_length;
}

} // namespace

symbol_address address_of_symbol(instruction_lowering &op, const ptx::operand &operand) {
  const auto [address, where] = address_of_name(op, operand.name);
  if (where == ptx::space::generic &&
      (operand.value != 0 || operand.form == ptx::operand::kind::address)) {
    op.fail("'{}' is a function, and has only an address", operand.name);
  }
  value offset = op.ir.getInt64(operand.value);
  if (!operand.items.empty()) {
    const ptx::operand &index = operand.items.front();
    const variable *named = op.find_register(index);
    const bool is_wide = named != nullptr && named->declared.element.width == 64;
    offset = op.ir.CreateMul(op.ir.resize(op.read(index, is_wide ? ptx::u64 : ptx::s32), 64, true),
                             op.ir.getInt64(element_size(op, operand.name)));
  }
  return {op.ir.CreateAdd(address, offset), where};
}

void resolve_element(instruction_lowering &op, ptx::operand &operand, bool is_accessed) {
  const uint64_t size = element_size(op, operand.name);
  operand.form = is_accessed ? ptx::operand::kind::address : ptx::operand::kind::name;
  if (operand.items.front().form == ptx::operand::kind::integer) {
    operand.value = operand.items.front().value * size;
    operand.items.clear();
  }
}

uint64_t generic_base(const instruction_lowering &op, ptx::space where) {
  switch (where) {
  case ptx::space::shared:
    return shared_window;
  case ptx::space::local:
    return local_window;
  case ptx::space::param:
    return parameter_window;
  case ptx::space::constant:
    return op.module.where.constants.start - space_origin;
  default:
    return 0;
  }
}

value is_in_shared(builder &ir, value generic) {
  return ir.CreateICmpEQ(ir.CreateAnd(generic, ~uint64_t{UINT32_MAX}), ir.getInt64(shared_window));
}

value address_in(instruction_lowering &op, const ptx::operand &operand, ptx::space where) {
  builder &ir = op.ir;
  value address = ir.getInt64(operand.value);
  if (const variable *base = op.find_register(operand)) {
    const ptx::type type =
        base->declared.element.width == 32 && generic_base(op, where) != 0 ? ptx::u32 : ptx::u64;
    address = ir.CreateAdd(ir.resize(op.read({.name = operand.name}, type), 64), address);
  } else if (!operand.name.empty()) {
    const symbol_address symbol = address_of_symbol(op, operand);
    if (where != symbol.where && where != ptx::space::generic) {
      op.fail("'{}' lies in another state space", operand.name);
    }
    address = ir.CreateAdd(symbol.address,
                           ir.getInt64(where == symbol.where ? 0 : generic_base(op, symbol.where)));
  }
  // Addresses in the spaces other than global wrap at 32 bits.
  return generic_base(op, where) == 0 ? address : ir.CreateAnd(address, UINT32_MAX);
}

memory_operand resolve_memory(instruction_lowering &op, const ptx::operand &operand, uint32_t size,
                              access_mode mode) {
  ptx::space &where = mode.where;
  const access_kind kind = mode.kind;
  if (operand.form != ptx::operand::kind::address) {
    op.fail("an address in brackets is missing");
  }
  if (operand.name.empty() && where != ptx::space::local) {
    op.fail("only an address in .local may be a constant");
  }
  if (where == ptx::space::param) {
    if (const variable *named = op.function.find_variable(operand.name);
        named != nullptr && named->declared.where == where) {
      if (!operand.items.empty()) {
        op.refuse("the CPU device needs a constant index into parameter '{}'", operand.name);
      }
      return {.host = named_parameter(op, *named, operand.value, size, kind)};
    }
    where = op.function.source.is_kernel ? where : ptx::space::local;
  }
  if (kind != access_kind::load && (where == ptx::space::constant || where == ptx::space::param)) {
    op.fail("this state space is read-only");
  }
  return {{op.line(), static_cast<uint16_t>(size), mode}, address_in(op, operand, where)};
}

value host_memory(instruction_lowering &op, const memory_operand &target) {
  builder &ir = op.ir;
  const value address = target.address;
  const ptx::space where = target.what.mode.where;
  const auto what = std::bit_cast<uint64_t>(target.what);
  if (where == ptx::space::generic || where == ptx::space::global) {
    return ir.call(where == ptx::space::global ? translate_global : services::translate,
                   op.function.thread, address, what);
  }
  const auto [is_bad, host] =
      check_bounds(ir, range_of_space(op, where), address, target.what.size);
  ir.if_then(is_bad, [&] {
    ir.call_noreturn(services::bad_access, op.function.thread,
                     ir.CreateAdd(address, ir.getInt64(generic_base(op, where))), what);
  });
  return host;
}

} // namespace ptxrt::cpu::lower
