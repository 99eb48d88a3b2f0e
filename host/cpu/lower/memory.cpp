// Loads, stores, atomics and fences.
#include "cpu/exec/arithmetic.hpp"
#include "cpu/lower/access.hpp"
#include "cpu/lower/address.hpp"

namespace ptxrt::cpu::lower {
namespace {

using llvm::AtomicOrdering;

constexpr std::string_view storable = ".b8.b16.b32.b64.b128.u8.u16.u32.u64.s8.s16.s32.s64.f32.f64";
constexpr std::string_view atomic_types = ".b16.b32.b64.u32.u64.s32.s64.f32.f64";

std::optional<memory_scope> take_scope(step &s) {
  using enum memory_scope;
  const std::optional<size_t> found = s.take_one_of({".cta", ".cluster", ".gpu", ".sys"});
  return found ? std::optional(std::array{block, block, device, system}[*found]) : std::nullopt;
}

memory_scope require_scope(step &s) {
  const std::optional<memory_scope> scope = take_scope(s);
  if (!scope) {
    s.fail("it needs a scope");
  }
  return *scope;
}

bool may_be_global(ptx::space where) {
  return where == ptx::space::generic || where == ptx::space::global;
}

/// Takes a modifier only where PTX allows it beside the others, so that it is refused elsewhere.
access_mode take_access_mode(step &s, bool is_load) {
  const ptx::space where = s.take_space();
  const bool is_non_coherent = is_load && where == ptx::space::global && s.take(".nc");
  const bool may_order = !is_non_coherent && (may_be_global(where) || where == ptx::space::shared);
  const bool is_volatile = may_order && s.take(".volatile");
  const std::optional<size_t> order =
      may_order && !is_volatile ? s.take_one_of({".relaxed", is_load ? ".acquire" : ".release"})
                                : std::nullopt;
  access_mode mode = {where, is_load ? access_kind::load : access_kind::store};
  if (order) {
    s.require_architecture(70);
    mode.scope = require_scope(s);
  }

  std::optional<size_t> caching;
  if (is_non_coherent) {
    caching = s.take_one_of({".ca", ".cg", ".cs"});
  } else if (!order && !is_volatile) {
    s.take(".weak");
    caching = is_load ? s.take_one_of({".ca", ".cg", ".cs", ".lu", ".cv"})
                      : s.take_one_of({".wb", ".cg", ".cs", ".wt"});
  }
  if (may_be_global(where) && !caching && !is_volatile) {
    s.take_one_of({".L1::evict_normal", ".L1::evict_unchanged", ".L1::evict_first",
                   ".L1::evict_last", ".L1::no_allocate"});
  }
  if (may_be_global(where) && is_load) {
    s.take_one_of({".L2::64B", ".L2::128B", ".L2::256B"});
  }

  // .cv fetches again each time, which is how old code polls.
  const bool refetches = may_order && caching == 4;
  if (order == 1) {
    mode.order = is_load ? memory_order::acquire : memory_order::release;
  } else if (order || is_volatile || refetches) {
    mode.order = memory_order::relaxed;
  }
  return mode;
}

/// Calls `visit` with each register of a scalar or vector access, and its host memory.
void for_each_element(step &s, const ptx::operand &data, const ptx::operand &address,
                      access_mode mode,
                      llvm::function_ref<void(const ptx::operand &, value)> visit) {
  const std::optional<size_t> vector = s.take_one_of({".v2", ".v4"});
  const size_t count = vector ? 2 << *vector : 1;
  const bool is_braced = data.form == ptx::operand::kind::vector;
  if (count != (is_braced ? data.items.size() : 1) || count * s.type.size() > 16) {
    s.fail("it needs {} register(s), of at most 16 bytes in all", count);
  }
  if (mode.is_strong() && s.type.width > 64) {
    s.fail("the CPU device supports only weak accesses of .b128");
  }
  access_memory(s, address, count * s.type.size(), mode, [&](value memory) {
    for (size_t index = 0; index < count; ++index) {
      visit(is_braced ? data.items[index] : data, s.ir.offset(memory, index * s.type.size()));
    }
    return nullptr;
  });
}

/// Only atomic accesses state their alignment, which was checked. A parameter's may be less.
llvm::Align alignment(const step &s, access_mode mode) {
  return llvm::Align(mode.is_strong() ? s.type.size() : 1);
}

AtomicOrdering host_ordering(access_mode mode) {
  using enum AtomicOrdering;
  return std::array{NotAtomic, Monotonic, Acquire, Release}[static_cast<size_t>(mode.order)];
}

void load(step &s, access_mode mode) {
  for_each_element(s, s.operands[0], s.operands[1], mode,
                   [&](const ptx::operand &target, value memory) {
                     llvm::LoadInst *loaded =
                         s.ir.CreateAlignedLoad(s.type_of(s.type), memory, alignment(s, mode));
                     loaded->setAtomic(host_ordering(mode));
                     s.write(target, loaded, s.type, fit::or_wider);
                   });
}

void load_uniform(step &s) {
  load(s, {s.take(".global") ? ptx::space::global : ptx::space::generic, access_kind::load});
}

void store(step &s) {
  const access_mode mode = take_access_mode(s, false);
  for_each_element(
      s, s.operands[1], s.operands[0], mode, [&](const ptx::operand &source, value memory) {
        s.ir.CreateAlignedStore(s.read(source, s.type, fit::or_wider), memory, alignment(s, mode))
            ->setAtomic(host_ordering(mode));
      });
}

llvm::AtomicRMWInst::BinOp take_update(step &s, bool returns) {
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
  if (s.type.width == 16) {
    s.fail("only .cas takes .b16");
  }
  return returns && s.take(".exch")
             ? Xchg
             : std::array{And, Or, Xor}[s.require_one_of({".and", ".or", ".xor"})];
}

/// atom and red. A locked instruction on the host has every order.
template <bool Returns> void atomic(step &s) {
  builder &ir = s.ir;
  constexpr size_t address = Returns ? 1 : 0;
  constexpr AtomicOrdering order = AtomicOrdering::SequentiallyConsistent;
  const std::optional<size_t> given =
      Returns ? s.take_one_of({".relaxed", ".release", ".acquire", ".acq_rel"})
              : s.take_one_of({".relaxed", ".release"});
  if (given) {
    s.require_architecture(70);
  }
  const ptx::space where = s.take_space();
  const access_mode mode = {where, Returns ? access_kind::atomic : access_kind::reduction,
                            take_scope(s).value_or(memory_scope::device),
                            std::array{memory_order::relaxed, memory_order::release,
                                       memory_order::acquire,
                                       memory_order::acq_rel}[given.value_or(0)]};
  if (!may_be_global(where) && where != ptx::space::shared) {
    s.fail("it works only on global and shared memory");
  }
  const bool swaps = Returns && s.type.kind == ptx::type_kind::bits && s.take(".cas");
  s.require_operands(address + (swaps ? 3 : 2));

  const value operand = s.in(address + 1);
  value old = nullptr;
  access_memory(s, s.operands[address], s.type.size(), mode, [&](value memory) -> value {
    if (swaps) {
      const value both = ir.CreateAtomicCmpXchg(memory, operand, s.in(3), {}, order, order);
      old = ir.CreateExtractValue(both, 0);
      return ir.CreateExtractValue(both, 1);
    }
    if (const auto update = take_update(s, Returns); s.type == ptx::f32) {
      const value window =
          ir.CreateAnd(address_in(s, s.operands[address], where), ~uint64_t{UINT32_MAX});
      const value is_global = where == ptx::space::shared
                                  ? ir.getFalse()
                                  : ir.CreateICmpNE(window, ir.getInt64(shared_window));
      old = ir.call(arithmetic::atomic_add, memory, operand, ir.resize(is_global, 32));
    } else {
      old = ir.CreateAtomicRMW(update, memory, operand, {}, order);
    }
    return nullptr;
  });
  if (Returns) {
    s.write(s.operands[0], old, s.type);
  }
}

void fence(step &s) {
  using enum memory_order;
  const size_t order = s.take_one_of({".acq_rel", ".sc", ".acquire", ".release"}).value_or(0);
  order_memory(s, std::array{acq_rel, seq_cst, acquire, release}[order], require_scope(s));
}

void memory_barrier(step &s) {
  order_memory(s, memory_order::seq_cst,
               static_cast<memory_scope>(s.require_one_of({".cta", ".gl", ".sys"})));
}

/// A prefetch has no effect that a program can see, and never faults.
void prefetch(step &s) {
  const bool is_local = s.take(".local");
  const ptx::space where = is_local            ? ptx::space::local
                           : s.take(".global") ? ptx::space::global
                                               : ptx::space::generic;
  if (is_local || !s.take_one_of({".L2::evict_last", ".L2::evict_normal"})) {
    s.require_one_of({".L1", ".L2"});
  }
  address_in(s, s.operands[0], where);
}

void prefetch_uniform(step &s) {
  s.require_one_of({".L1"});
  address_in(s, s.operands[0], ptx::space::generic);
}

constexpr auto rules = std::to_array<rule>({
    {"ld", storable, 2, 2, [](step &s) { load(s, take_access_mode(s, true)); }},
    {"ldu", storable, 2, 2, load_uniform},
    {"st", storable, 2, 2, store},
    {"atom", atomic_types, 3, 4, atomic<true>},
    {"red", atomic_types, 2, 2, atomic<false>},
    {"fence", "", 0, 0, fence, 70},
    {"membar", "", 0, 0, memory_barrier},
    {"prefetch", "", 1, 1, prefetch},
    {"prefetchu", "", 1, 1, prefetch_uniform},
});

} // namespace

std::span<const rule> memory_rules() { return rules; }

} // namespace ptxrt::cpu::lower
