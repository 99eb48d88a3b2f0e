// atom and red. A locked instruction on the host has every order.
#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/memory_modifiers.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr auto host_order = llvm::AtomicOrdering::SequentiallyConsistent;

/// Updates one element of memory, and returns what it held.
using update = std::function<value(value memory, value operand)>;

llvm::AtomicRMWInst::BinOp take_operation(step &s, bool returns) {
  using enum llvm::AtomicRMWInst::BinOp;
  if (s.type.is_float()) {
    s.require_one_of({".add"});
    return FAdd;
  }
  if (s.type.name == ".s64") {
    return std::array{Min, Max}[s.require_one_of({".min", ".max"})];
  }
  if (s.type.is_integer()) {
    const size_t which = s.type == ptx::u32
                             ? s.require_one_of({".add", ".min", ".max", ".inc", ".dec"})
                             : s.require_one_of({".add", ".min", ".max"});
    return std::array{Add, s.type.is_signed() ? Min : UMin, s.type.is_signed() ? Max : UMax,
                      UIncWrap, UDecWrap}[which];
  }
  if (returns && s.type.width != 16 && s.take(".exch")) {
    return Xchg;
  }
  if (s.type.width == 16 || s.type.width == 128) {
    s.fail("only .cas takes .b16, and only .cas and .exch take .b128");
  }
  return std::array{And, Or, Xor}[s.require_one_of({".and", ".or", ".xor"})];
}

/// Each half is atomic by itself.
update take_half_update(step &s, bool is_vector) {
  s.require_one_of({".noftz"});
  const size_t what =
      is_vector ? s.require_one_of({".add", ".min", ".max"}) : s.require_one_of({".add"});
  return [&s, what](value memory, value operand) {
    builder &ir = s.ir;
    llvm::SmallVector<value, 2> old;
    for (size_t lane = 0; lane < s.type.lanes(); ++lane) {
      old.push_back(ir.resize(ir.call(arithmetic::atomic_half, ir.offset(memory, 2 * lane),
                                      ir.resize(ir.part(operand, lane, 16), 32), what,
                                      s.type.lane() == ptx::bf16),
                              16));
    }
    return ir.join(old);
  };
}

update take_update(step &s, const ptx::operand &address, access_mode mode, bool is_vector) {
  builder &ir = s.ir;
  if (s.type.is_float() && s.type.lane().width == 16) {
    return take_half_update(s, is_vector);
  }
  const auto operation = take_operation(s, mode.kind == access_kind::atomic);
  if (s.type != ptx::f32) {
    return [&ir, operation](value memory, value operand) {
      return ir.CreateAtomicRMW(operation, memory, operand, {}, host_order);
    };
  }
  const value is_global = mode.where == ptx::space::generic
                              ? ir.CreateNot(is_in_shared(ir, address_in(s, address, mode.where)))
                              : ir.getInt1(mode.where == ptx::space::global);
  return [&ir, is_global](value memory, value operand) {
    return ir.call(arithmetic::atomic_add, memory, operand, ir.resize(is_global, 32));
  };
}

access_mode take_atomic_mode(step &s, bool returns) {
  using enum memory_order;
  const std::optional<size_t> order =
      returns ? s.take_one_of({".relaxed", ".release", ".acquire", ".acq_rel"})
              : s.take_one_of({".relaxed", ".release"});
  const ptx::space where = s.take_space();
  if (!may_be_global(where) && where != ptx::space::shared) {
    s.fail("it works only on global and shared memory");
  }
  return {where, returns ? access_kind::atomic : access_kind::reduction,
          take_scope(s).value_or(memory_scope::device),
          std::array{relaxed, release, acquire, acq_rel}[order.value_or(0)]};
}

void compare_and_swap(step &s, access_mode mode) {
  s.require_operands(4);
  if (s.type.width == 128 && s.operands[3].is_constant()) {
    s.fail("a value of .b128 must be in a register");
  }
  const value expected = s.in(2);
  const value desired = s.in(3);
  value old = nullptr;
  access_memory(s, s.operands[1], s.type.size(), mode, [&](value memory) {
    const value both =
        s.ir.CreateAtomicCmpXchg(memory, expected, desired, {}, host_order, host_order);
    old = s.ir.CreateExtractValue(both, 0);
    return both;
  });
  s.write(s.operands[0], old, s.type);
}

template <bool Returns> void atomic(step &s) {
  access_mode mode = take_atomic_mode(s, Returns);
  if (Returns && s.type.kind == ptx::type_kind::bits && s.take(".cas")) {
    compare_and_swap(s, mode);
    return;
  }
  constexpr size_t address = Returns ? 1 : 0;
  take_cache_hint(s, may_be_global(mode.where), address + 2);
  const size_t count = s.type.is_float() && s.type != ptx::f64 ? s.take_vector() : 1;
  if (count > 1) {
    if (!may_be_global(mode.where) || count * s.type.size() > 16) {
      s.fail("a vector must lie in global memory, and have at most 16 bytes");
    }
    mode.where = ptx::space::global; // So that a generic address of anything else is a fault.
  }

  const update apply = take_update(s, s.operands[address], mode, count > 1);
  std::vector<value> values;
  const auto registers = [&](size_t index) {
    return count == 1 ? std::vector{s.operands[index]} : s.elements(s.operands[index], count);
  };
  for (const ptx::operand &each : registers(address + 1)) {
    values.push_back(s.read(each, s.type));
  }
  access_memory(s, s.operands[address], count * s.type.size(), mode, [&](value memory) {
    for (size_t index = 0; index < count; ++index) {
      values[index] = apply(s.ir.offset(memory, index * s.type.size()), values[index]);
    }
    return values.front();
  });
  if (Returns && !is_sink(s.operands[0])) {
    for (const auto &[to, old] : llvm::zip(registers(0), values)) {
      s.write(to, old, s.type);
    }
  }
}

constexpr std::string_view types =
    ".b16.b32.b64.b128.u32.u64.s32.s64.f16.f16x2.bf16.bf16x2.f32.f64";

} // namespace

std::span<const rule> atomic_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"atom", types, 3, 4, atomic<true>},
      {"red", types, 2, 3, atomic<false>},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
