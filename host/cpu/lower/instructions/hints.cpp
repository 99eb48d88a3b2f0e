// Instructions that tune a GPU's caches, registers and counters. Most only check their operands.
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr uint64_t cache_line = 128;

ptx::space take_global(instruction_lowering &op) {
  return op.take(".global") ? ptx::space::global : ptx::space::generic;
}

/// A hint never faults, whatever its address.
void check_hint_address(instruction_lowering &op, size_t index, ptx::space where) {
  resolve_memory(op, op.operands[index], 1, {where, access_kind::load});
}

void prefetch(instruction_lowering &op) {
  const bool is_local = op.take(".local");
  if (is_local || !op.take_one_of({".L2::evict_last", ".L2::evict_normal"})) {
    op.require_one_of({".L1", ".L2"});
  }
  check_hint_address(op, 0, is_local ? ptx::space::local : take_global(op));
}

void prefetch_uniform(instruction_lowering &op) {
  op.require_one_of({".L1"});
  check_hint_address(op, 0, ptx::space::generic);
}

void apply_priority(instruction_lowering &op) {
  op.require_one_of({".L2::evict_normal"});
  check_hint_address(op, 0, take_global(op));
  op.constant(1, cache_line, cache_line);
}

/// discard counts as a store of unspecified bytes, so they become poison.
void discard(instruction_lowering &op) {
  op.require_one_of({".L2"});
  op.constant(1, cache_line, cache_line);
  const access_mode mode = {take_global(op), access_kind::store};
  require_alignment(op, op.operands[0], cache_line, mode);
  ptx::operand address = op.operands[0];
  for (uint64_t done = 0; done < cache_line;
       done += widest_access, address.value += widest_access) {
    access_memory(op, address, widest_access, mode, [&](value memory) {
      op.ir.CreateMemSet(memory, op.ir.getInt8(poison), widest_access, {});
      return nullptr;
    });
  }
}

void take_priorities(instruction_lowering &op) {
  const std::string spelling = op.spelling();
  for (const std::string_view primary : {".L2::evict_last", ".L2::evict_normal"}) {
    if (const size_t place = spelling.find(primary);
        place != std::string::npos && place != spelling.find(".L2::")) {
      op.fail("{} cannot be the second priority", primary);
    }
  }
  op.require_one_of(
      {".L2::evict_last", ".L2::evict_normal", ".L2::evict_first", ".L2::evict_unchanged"});
  op.take_one_of({".L2::evict_first", ".L2::evict_unchanged"});
}

/// A cache policy is opaque and nothing reads it, so it is zero.
void create_policy(instruction_lowering &op) {
  const size_t form = op.require_one_of({".fractional", ".range", ".cvt"});
  if (form == 0) {
    take_priorities(op);
    op.require_operands(std::min<size_t>(op.operands.size(), 2));
    const auto *fraction =
        op.operands.size() == 2 ? llvm::dyn_cast<llvm::ConstantFP>(op.in(1, ptx::f32)) : nullptr;
    if (const float given = fraction == nullptr ? 1 : fraction->getValue().convertToFloat();
        given <= 0 || given > 1) {
      op.fail("its fraction must be above 0, and at most 1");
    }
  } else if (form == 1) {
    take_priorities(op);
    op.require_operands(4);
    check_hint_address(op, 1, take_global(op));
    op.in(2, ptx::u32);
    op.in(3, ptx::u32);
    if (!op.operands[2].component.empty() || !op.operands[3].component.empty()) {
      op.fail("a size cannot be part of a vector");
    }
    if (op.operands[2].is_constant() && op.operands[3].is_constant()) {
      op.constant(2, 0, op.operands[3].value);
    }
  } else {
    op.require_one_of({".L2"});
    op.require_operands(2);
    op.in(1, ptx::u64);
  }
  op.out(op.ir.getInt64(0), ptx::u64);
}

void set_register_count(instruction_lowering &op) {
  if (!op.module.outline.target.ends_with('a')) {
    op.fail("it needs .target sm_90a");
  }
  op.require_one_of({".inc", ".dec"});
  op.require_one_of({".sync"});
  op.require_one_of({".aligned"});
  if (op.constant(0, 24, 256) % 8 != 0) {
    op.fail("its count of registers must be a multiple of 8");
  }
}

const table<rule> hint_rules = {
    {"prefetch", "", 1, 1, prefetch},
    {"prefetchu", "", 1, 1, prefetch_uniform},
    {"applypriority", "", 2, 2, apply_priority},
    {"discard", "", 2, 2, discard},
    {"createpolicy", ".b64", 1, 4, create_policy},
    {"setmaxnreg", ".u32", 1, 1, set_register_count},
    {"pmevent", "", 1, 1, [](auto &op) { op.constant(0, 0, op.take(".mask") ? 0xFFFF : 15); }},
    // The kernels of a stream never overlap on this device, so this does nothing.
    {"griddepcontrol", "", 0, 0,
     [](auto &op) { op.require_one_of({".wait", ".launch_dependents"}); }},
};

const table<requirement> hint_requirements = {
    {"createpolicy|discard", 80, 74},
    {"setmaxnreg", 90, 80},
    {"griddepcontrol", 90, 78},
    {"pmevent .mask", 0, 30},
};

} // namespace
} // namespace ptxrt::cpu::lower
