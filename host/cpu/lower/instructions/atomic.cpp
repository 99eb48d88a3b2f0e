// atom and red. All are sequentially consistent on the host, which satisfies any order of PTX.
#include "cpu/lower/instructions/atomic.hpp"

#include "cpu/abi/arithmetic.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr auto host_order = llvm::AtomicOrdering::SequentiallyConsistent;

/// A block stays on one host thread. See `lower_shared_atomics`.
llvm::SyncScope::ID host_scope(access_mode mode) {
  return mode.where == ptx::space::shared ? llvm::SyncScope::SingleThread : llvm::SyncScope::System;
}

llvm::AtomicRMWInst::BinOp take_operation(instruction_lowering &op, bool returns) {
  using enum llvm::AtomicRMWInst::BinOp;
  if (op.type.is_float()) {
    op.require_one_of({".add"});
    return FAdd;
  }
  if (op.type.name == ".s64") {
    return std::array{Min, Max}[op.require_one_of({".min", ".max"})];
  }
  if (op.type.is_integer()) {
    const size_t which = op.type == ptx::u32
                             ? op.require_one_of({".add", ".min", ".max", ".inc", ".dec"})
                             : op.require_one_of({".add", ".min", ".max"});
    return std::array{Add, op.type.is_signed() ? Min : UMin, op.type.is_signed() ? Max : UMax,
                      UIncWrap, UDecWrap}[which];
  }
  if (returns && op.type.width != 16 && op.take(".exch")) {
    return Xchg;
  }
  if (op.type.width == 16 || op.type.width == 128) {
    op.fail("only .cas takes .b16, and only .cas and .exch take .b128");
  }
  return std::array{And, Or, Xor}[op.require_one_of({".and", ".or", ".xor"})];
}

/// Each 16-bit element is a separate atomic. `what` chooses among .add, .min and .max.
update half_update(instruction_lowering &op, size_t what) {
  return [&op, what](value memory, value operand) {
    builder &ir = op.ir;
    llvm::SmallVector<value, 2> old;
    for (size_t lane = 0; lane < op.type.lanes(); ++lane) {
      old.push_back(ir.resize(ir.call(arithmetic::atomic_half, ir.offset(memory, 2 * lane),
                                      ir.resize(ir.part(operand, lane, 16), 32), what,
                                      op.type.lane() == ptx::bf16),
                              16));
    }
    return ir.concat(old);
  };
}

update take_update(instruction_lowering &op, const ptx::operand &address, access_mode mode,
                   bool is_vector) {
  builder &ir = op.ir;
  if (op.type.is_float() && op.type.lane().width == 16) {
    op.require_one_of({".noftz"});
    return half_update(op, is_vector ? op.require_one_of({".add", ".min", ".max"})
                                     : op.require_one_of({".add"}));
  }
  const auto operation = take_operation(op, mode.kind == access_kind::atomic);
  if (op.type != ptx::f32) {
    return [&ir, operation, mode](value memory, value operand) {
      return ir.CreateAtomicRMW(operation, memory, operand, {}, host_order, host_scope(mode));
    };
  }
  const value is_global = mode.where == ptx::space::generic
                              ? ir.CreateNot(is_in_shared(ir, address_in(op, address, mode.where)))
                              : ir.getInt1(mode.where == ptx::space::global);
  return [&ir, is_global](value memory, value operand) {
    return ir.call(arithmetic::atomic_add, memory, operand, ir.resize(is_global, 32));
  };
}

access_mode take_atomic_mode(instruction_lowering &op, bool returns) {
  using enum memory_order;
  const std::optional<size_t> order =
      returns ? op.take_one_of({".relaxed", ".release", ".acquire", ".acq_rel"})
              : op.take_one_of({".relaxed", ".release"});
  const ptx::space where = op.take_space();
  if (!may_be_global(where) && where != ptx::space::shared) {
    op.fail("it works only on global and shared memory");
  }
  return {where, returns ? access_kind::atomic : access_kind::reduction,
          take_scope(op).value_or(memory_scope::device),
          std::array{relaxed, release, acquire, acq_rel}[order.value_or(0)]};
}

void compare_and_swap(instruction_lowering &op, access_mode mode) {
  op.require_operands(4);
  if (op.type.width == 128 && op.operands[3].is_constant()) {
    op.fail("a value of .b128 must be in a register");
  }
  const value expected = op.in(2);
  const value desired = op.in(3);
  value old = nullptr;
  access_memory(op, op.operands[1], op.type.size(), mode, [&](value memory) {
    const value both = op.ir.CreateAtomicCmpXchg(memory, expected, desired, {}, host_order,
                                                 host_order, host_scope(mode));
    old = op.ir.CreateExtractValue(both, 0);
    return both;
  });
  op.write(op.operands[0], old, op.type);
}

template <bool Returns> void atomic(instruction_lowering &op) {
  access_mode mode = take_atomic_mode(op, Returns);
  if (Returns && op.type.kind == ptx::type_kind::bits && op.take(".cas")) {
    compare_and_swap(op, mode);
    return;
  }
  constexpr size_t address = Returns ? 1 : 0;
  take_cache_hint(op, may_be_global(mode.where), address + 2);
  const size_t count = op.type.is_float() && op.type != ptx::f64 ? op.take_vector() : 1;
  if (count > 1) {
    if (!may_be_global(mode.where) || count * op.type.size() > 16) {
      op.fail("a vector must lie in global memory, and have at most 16 bytes");
    }
    mode.where = ptx::space::global; // So a generic address outside global memory faults.
  }

  const update apply = take_update(op, op.operands[address], mode, count > 1);
  std::vector<value> values;
  const auto registers = [&](size_t index) {
    return count == 1 ? std::vector{op.operands[index]} : op.elements(op.operands[index], count);
  };
  for (const ptx::operand &each : registers(address + 1)) {
    values.push_back(op.read(each, op.type));
  }
  access_memory(op, op.operands[address], count * op.type.size(), mode, [&](value memory) {
    for (size_t index = 0; index < count; ++index) {
      values[index] = apply(op.ir.offset(memory, index * op.type.size()), values[index]);
    }
    return values.front();
  });
  if (Returns && !is_sink(op.operands[0])) {
    for (const auto &[to, old] : llvm::zip(registers(0), values)) {
      op.write(to, old, op.type);
    }
  }
}

constexpr std::string_view types =
    ".b16.b32.b64.b128.u32.u64.s32.s64.f16.f16x2.bf16.bf16x2.f32.f64";

const table<rule> atomic_rules = {
    {"atom", types, 3, 4, atomic<true>},
    {"red", types, 2, 3, atomic<false>},
};

const table<requirement> atomic_requirements = {
    {"atom|red .bf16|.bf16x2", 90, 78},
    {"atom|red .and|.or|.xor|.min|.max .b64|.u64|.s64", 32, 31},
    {"atom|red .f64|.cta|.gpu|.sys", 60, 50},
    {"atom|red .f16x2", 60, 62},
    {"atom|red .f16|.b16", 70, 63},
    {"atom|red .v2|.v4|.v8", 90, 81},
    {"atom .b128", 90, 83},
};

} // namespace

update take_shared_reduction(instruction_lowering &op) {
  if (op.type.is_float() || (op.type.width != 32 && op.type != ptx::u64) ||
      (op.type == ptx::u64 && op.spelling().find(".add") == std::string::npos)) {
    op.fail("in shared memory it takes 32-bit integers, or .add with .u64");
  }
  return take_update(op, {}, {ptx::space::shared, access_kind::reduction}, false);
}

update take_bulk_reduction(instruction_lowering &op) {
  if (!op.type.is_float() || op.type.width != 16) {
    return take_update(op, {}, {ptx::space::global, access_kind::reduction}, false);
  }
  const size_t what = op.require_one_of({".add", ".min", ".max"});
  if (what == 0) {
    op.require_one_of({".noftz"});
  }
  return half_update(op, what);
}

} // namespace ptxrt::cpu::lower
