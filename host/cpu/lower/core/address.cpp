#include "cpu/lower/core/address.hpp"

#include "cpu/lower/passes/bounds_check.hpp"
#include "cpu/ptx/declarations.hpp"

namespace ptxrt::cpu::lower {
namespace {

value shared_address(step &s, size_t index) {
  builder &ir = s.ir;
  s.function.facts.shared_used.insert(index);
  const value table = ir.fixed(ir.get(s.function.block, &block_state::shared_addresses));
  return ir.resize(
      ir.fixed(ir.CreateLoad(ir.getInt32Ty(), ir.offset(table, index * sizeof(uint32_t)))), 64);
}

located locate_name(step &s, std::string_view name) {
  module_context &module = s.function.module;
  if (const variable *inner = s.function.find_variable(name)) {
    if (inner->address_space == ptx::space::shared) {
      return {shared_address(s, inner->shared_index), ptx::space::shared};
    }
    if (inner->address == nullptr) {
      s.fail("'{}' has no address", name);
    }
    return {inner->address, inner->address_space};
  }
  ptx::require_declared(module.outline, name, s.line());
  if (const auto shared = module.shared_indices.find(name); shared != module.shared_indices.end()) {
    return {shared_address(s, shared->second), ptx::space::shared};
  }
  if (const auto placed = module.where.addresses.find(name);
      placed != module.where.addresses.end()) {
    return {s.ir.getInt64(placed->second), module.outline.find_variable(name)->where};
  }
  if (const ptx::function *code = module.outline.find_function(name);
      code != nullptr && code->body) {
    module.take_address_of(name);
    return {s.ir.getInt64(module.where.function_address(module.index_of(*code))),
            ptx::space::generic};
  }
  s.fail("'{}' is not defined in this module, or is a special register that the CPU device does "
         "not support",
         name);
}

window window_of(step &s, ptx::space where) {
  builder &ir = s.ir;
  if (where == ptx::space::constant) {
    const region &constants = s.function.module.where.constants;
    return {ir.getInt64(space_origin), ir.getInt64(constants.readable),
            ir.host_pointer(constants.host)};
  }
  return small_window(ir, s.function.thread, s.function.block,
                      where == ptx::space::local ? s.function.local_top() : nullptr, where);
}

/// A parameter that is named directly is checked now, and not when it runs.
value named_parameter(step &s, const variable &parameter, uint64_t offset, uint32_t size,
                      access_kind kind) {
  const ptx::declaration &declared = parameter.declared;
  const bool may_widen = kind == access_kind::load && parameter.use != parameter_use::of_kernel;
  const uint64_t reach = may_widen ? padded_size(declared) : declared.size();
  if (offset >= declared.size() || size > reach - offset) {
    s.fail("it reaches outside the {} bytes of '{}'", declared.size(), declared.name);
  }
  if (parameter.use != parameter_use::any &&
      (parameter.use == parameter_use::result) == (kind == access_kind::load)) {
    s.fail("parameter '{}' is {}", declared.name,
           kind == access_kind::load ? "write-only" : "read-only");
  }
  return s.ir.offset(parameter.storage, offset);
}

} // namespace

located locate_symbol(step &s, const ptx::operand &operand) {
  const auto [address, where] = locate_name(s, operand.name);
  if (where == ptx::space::generic &&
      (operand.value != 0 || operand.form == ptx::operand::kind::address)) {
    s.fail("'{}' is a function, and has only an address", operand.name);
  }
  return {s.ir.CreateAdd(address, s.ir.getInt64(operand.value)), where};
}

uint64_t generic_base(const step &s, ptx::space where) {
  switch (where) {
  case ptx::space::shared:
    return shared_window;
  case ptx::space::local:
    return local_window;
  case ptx::space::param:
    return parameter_window;
  case ptx::space::constant:
    return s.function.module.where.constants.start - space_origin;
  default:
    return 0;
  }
}

value is_in_shared(builder &ir, value generic) {
  return ir.CreateICmpEQ(ir.CreateAnd(generic, ~uint64_t{UINT32_MAX}), ir.getInt64(shared_window));
}

value address_in(step &s, const ptx::operand &operand, ptx::space where) {
  builder &ir = s.ir;
  value address = ir.getInt64(operand.value);
  if (const variable *base = s.find_register(operand)) {
    const ptx::type type =
        base->declared.element.width == 32 && generic_base(s, where) != 0 ? ptx::u32 : ptx::u64;
    address = ir.CreateAdd(ir.resize(s.read({.name = operand.name}, type), 64), address);
  } else if (!operand.name.empty()) {
    const located symbol = locate_symbol(s, operand);
    if (where != symbol.where && where != ptx::space::generic) {
      s.fail("'{}' lies in another state space", operand.name);
    }
    address = ir.CreateAdd(symbol.address,
                           ir.getInt64(where == symbol.where ? 0 : generic_base(s, symbol.where)));
  }
  // Addresses in the small spaces wrap at 32 bits.
  return generic_base(s, where) == 0 ? address : ir.CreateAnd(address, UINT32_MAX);
}

memory_operand resolve_memory(step &s, const ptx::operand &operand, uint32_t size,
                              access_mode mode) {
  ptx::space &where = mode.where;
  const access_kind kind = mode.kind;
  if (operand.form != ptx::operand::kind::address) {
    s.fail("an address in brackets is missing");
  }
  if (operand.name.empty() && where != ptx::space::local) {
    s.fail("only an address in .local may be a constant");
  }
  if (where == ptx::space::param) {
    if (const variable *named = s.function.find_variable(operand.name);
        named != nullptr && named->declared.where == where) {
      return {.host = named_parameter(s, *named, operand.value, size, kind)};
    }
    where = s.function.source.is_kernel ? where : ptx::space::local;
  }
  if (kind != access_kind::load && (where == ptx::space::constant || where == ptx::space::param)) {
    s.fail("this state space is read-only");
  }
  return {{s.line(), static_cast<uint16_t>(size), mode}, address_in(s, operand, where)};
}

value host_memory(step &s, const memory_operand &target) {
  builder &ir = s.ir;
  const value address = target.address;
  const ptx::space where = target.what.mode.where;
  const auto what = std::bit_cast<uint64_t>(target.what);
  if (where == ptx::space::generic || where == ptx::space::global) {
    return ir.call(where == ptx::space::global ? translate_global : services::translate,
                   s.function.thread, address, what);
  }
  const auto [is_bad, host] = check_bounds(ir, window_of(s, where), address, target.what.size);
  ir.when(is_bad, [&] {
    ir.leave_by(services::bad_access, s.function.thread,
                ir.CreateAdd(address, ir.getInt64(generic_base(s, where))), what);
  });
  return host;
}

} // namespace ptxrt::cpu::lower
