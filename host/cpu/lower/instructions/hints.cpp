// Instructions that tune a GPU's caches, registers and counters. Only their operands matter here.
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/core/memory_access.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr uint64_t cache_line = 128;

ptx::space take_global(step &s) {
  return s.take(".global") ? ptx::space::global : ptx::space::generic;
}

/// A hint never faults, whatever its address.
void check_address(step &s, size_t index, ptx::space where) {
  resolve_memory(s, s.operands[index], 1, {where, access_kind::load});
}

void prefetch(step &s) {
  const bool is_local = s.take(".local");
  if (is_local || !s.take_one_of({".L2::evict_last", ".L2::evict_normal"})) {
    s.require_one_of({".L1", ".L2"});
  }
  check_address(s, 0, is_local ? ptx::space::local : take_global(s));
}

void prefetch_uniform(step &s) {
  s.require_one_of({".L1"});
  check_address(s, 0, ptx::space::generic);
}

void apply_priority(step &s) {
  s.require_one_of({".L2::evict_normal"});
  check_address(s, 0, take_global(s));
  s.constant(1, cache_line, cache_line);
}

/// It counts as a store of unspecified bytes, so they become poison.
void discard(step &s) {
  s.require_one_of({".L2"});
  s.constant(1, cache_line, cache_line);
  const access_mode mode = {take_global(s), access_kind::store};
  const memory_operand whole = resolve_memory(s, s.operands[0], cache_line, mode);
  s.ir.when(s.ir.CreateIsNotNull(s.ir.CreateAnd(address_by(s, whole.address), cache_line - 1)),
            [&] {
              s.ir.leave_by(services::bad_access, s.function.thread, whole.address,
                            std::bit_cast<uint64_t>(whole.what));
            });
  constexpr uint32_t widest = 16;
  ptx::operand address = s.operands[0];
  for (uint64_t done = 0; done < cache_line; done += widest, address.value += widest) {
    access_memory(s, address, widest, mode, [&](value memory) {
      s.ir.CreateMemSet(memory, s.ir.getInt8(poison), widest, {});
      return nullptr;
    });
  }
}

void take_priorities(step &s) {
  const std::string spelling = s.spelling();
  for (const std::string_view primary : {".L2::evict_last", ".L2::evict_normal"}) {
    if (const size_t place = spelling.find(primary);
        place != std::string::npos && place != spelling.find(".L2::")) {
      s.fail("{} cannot be the second priority", primary);
    }
  }
  s.require_one_of(
      {".L2::evict_last", ".L2::evict_normal", ".L2::evict_first", ".L2::evict_unchanged"});
  s.take_one_of({".L2::evict_first", ".L2::evict_unchanged"});
}

/// A policy is opaque, and nothing looks into it.
void create_policy(step &s) {
  const size_t form = s.require_one_of({".fractional", ".range", ".cvt"});
  if (form == 0) {
    take_priorities(s);
    s.require_operands(std::min<size_t>(s.operands.size(), 2));
    const auto *fraction =
        s.operands.size() == 2 ? llvm::dyn_cast<llvm::ConstantFP>(s.in(1, ptx::f32)) : nullptr;
    if (const float given = fraction == nullptr ? 1 : fraction->getValue().convertToFloat();
        given <= 0 || given > 1) {
      s.fail("its fraction must be above 0, and at most 1");
    }
  } else if (form == 1) {
    take_priorities(s);
    s.require_operands(4);
    check_address(s, 1, take_global(s));
    s.in(2, ptx::u32);
    s.in(3, ptx::u32);
    if (!s.operands[2].component.empty() || !s.operands[3].component.empty()) {
      s.fail("a size cannot be part of a vector");
    }
    if (s.operands[2].is_constant() && s.operands[3].is_constant()) {
      s.constant(2, 0, s.operands[3].value);
    }
  } else {
    s.require_one_of({".L2"});
    s.require_operands(2);
    s.in(1, ptx::u64);
  }
  s.out(s.ir.getInt64(0), ptx::u64);
}

void set_register_count(step &s) {
  if (!s.function.module.outline.target.ends_with('a')) {
    s.fail("it needs .target sm_90a");
  }
  s.require_one_of({".inc", ".dec"});
  s.require_one_of({".sync"});
  s.require_one_of({".aligned"});
  if (s.constant(0, 24, 256) % 8 != 0) {
    s.fail("its count of registers must be a multiple of 8");
  }
}

} // namespace

std::span<const rule> hint_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"prefetch", "", 1, 1, prefetch},
      {"prefetchu", "", 1, 1, prefetch_uniform},
      {"applypriority", "", 2, 2, apply_priority},
      {"discard", "", 2, 2, discard},
      {"createpolicy", ".b64", 1, 4, create_policy},
      {"setmaxnreg", ".u32", 1, 1, set_register_count},
      {"pmevent", "", 1, 1, [](step &s) { s.constant(0, 0, s.take(".mask") ? 0xFFFF : 15); }},
      // The kernels of a stream never overlap here, so there is nothing to wait for or to let
      // start.
      {"griddepcontrol", "", 0, 0,
       [](step &s) { s.require_one_of({".wait", ".launch_dependents"}); }},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
