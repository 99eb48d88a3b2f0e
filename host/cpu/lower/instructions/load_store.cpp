// Loads and stores: ld, ldu and st.
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr std::string_view storable = ".b8.b16.b32.b64.b128.u8.u16.u32.u64.s8.s16.s32.s64.f32.f64";

/// Device registers are not modelled, so .mmio is a relaxed access of system scope.
access_mode take_mmio_mode(instruction_lowering &op, access_mode mode) {
  op.require_one_of({".relaxed"});
  op.require_one_of({".sys"});
  op.require_operands(2);
  if (op.take_vector() != 1) {
    op.fail(".mmio takes no vector");
  }
  mode.order = memory_order::relaxed;
  return mode;
}

/// Takes the cache operators and hints. Returns whether there is .cv, with which old code polls.
bool take_caching(instruction_lowering &op, access_mode mode, bool is_non_coherent,
                  bool is_volatile) {
  const bool is_load = mode.kind == access_kind::load;
  std::optional<size_t> caching;
  if (is_non_coherent) {
    caching = op.take_one_of({".ca", ".cg", ".cs"});
  } else if (!mode.is_strong()) {
    op.take(".weak");
    caching = is_load ? op.take_one_of({".ca", ".cg", ".cs", ".lu", ".cv"})
                      : op.take_one_of({".wb", ".cg", ".cs", ".wt"});
  }
  const bool may_hint = may_be_global(mode.where) && !is_volatile;
  if (may_hint && !caching) {
    op.take_one_of({".L1::evict_normal", ".L1::evict_unchanged", ".L1::evict_first",
                    ".L1::evict_last", ".L1::no_allocate"});
  }
  if (may_be_global(mode.where) && is_load) {
    op.take_one_of({".L2::64B", ".L2::128B", ".L2::256B"});
  }
  take_cache_hint(op, may_hint, 2);
  return caching == 4;
}

/// Takes a modifier only where PTX allows it beside the others, so that it is refused elsewhere.
access_mode take_access_mode(instruction_lowering &op, bool is_load) {
  access_mode mode = {op.take_space(), is_load ? access_kind::load : access_kind::store};
  if (may_be_global(mode.where) && op.take(".mmio")) {
    return take_mmio_mode(op, mode);
  }
  const bool is_non_coherent = is_load && mode.where == ptx::space::global && op.take(".nc");
  const bool may_order =
      !is_non_coherent && (may_be_global(mode.where) || mode.where == ptx::space::shared);
  const std::optional<size_t> order =
      may_order ? op.take_one_of({".volatile", ".relaxed", is_load ? ".acquire" : ".release"})
                : std::nullopt;
  if (order) {
    mode.order = order != 2 ? memory_order::relaxed
                 : is_load  ? memory_order::acquire
                            : memory_order::release;
    mode.scope = order == 0 ? memory_scope::system : require_scope(op);
    mode.is_volatile = order == 0;
  }
  if (take_caching(op, mode, is_non_coherent, order == 0) && may_order) {
    mode.order = memory_order::relaxed;
  }
  return mode;
}

/// Tells the race check what an access of these registers will store, or which words of its load
/// nothing uses.
void describe_data(instruction_lowering &op, std::span<const ptx::operand> elements,
                   access_mode mode) {
  if (!op.module.mode.check || op.module.is_validating ||
      (!may_be_global(mode.where) && mode.where != ptx::space::shared)) {
    return;
  }
  builder &ir = op.ir;
  const value thread = op.function.thread;
  uint32_t used = 0;
  uint32_t offset = 0;
  for (const ptx::operand &each : elements) {
    if (mode.kind == access_kind::store) {
      ir.CreateAlignedStore(op.read(each, op.type, type_check::relaxed),
                            ir.offset(ir.field(thread, &thread_state::stored), offset),
                            llvm::Align(1));
    } else if (!is_sink(each) && op.function.mentions[each.name] != 1) {
      used |= ((1U << (op.type.size() + 3) / 4) - 1) << offset / 4;
    }
    offset += op.type.size();
  }
  if (mode.kind == access_kind::store) {
    ir.store(thread, &thread_state::stored_line, ir.getInt32(op.line()));
  } else {
    op.function.info.used_words[op.line()] |= used;
  }
}

/// Calls `visit` with each register of a scalar or vector access, and its host memory.
void for_each_element(instruction_lowering &op, const ptx::operand &data,
                      const ptx::operand &address, access_mode mode,
                      llvm::function_ref<void(const ptx::operand &, value)> visit) {
  const std::vector<ptx::operand> elements = op.elements(data, op.take_vector());
  const uint32_t size = elements.size() * op.type.size();
  if (size == 2 * widest_access && op.type.width < 128 && may_be_global(mode.where)) {
    op.require_architecture(100);
    op.require_version(88);
    require_alignment(op, address, size, mode);
  } else if (size > widest_access) {
    op.fail("a vector has at most 16 bytes, or 32 in global memory");
  }
  if (std::ranges::all_of(elements, is_sink)) {
    op.fail("it needs a register");
  }
  if (const variable *named = op.function.find_variable(address.name);
      named != nullptr && named->declared.where == ptx::space::param &&
      mode.where != ptx::space::param) {
    op.fail("'{}' lies in .param", address.name);
  }
  const uint32_t part_size = std::min(size, widest_access);
  const ptx::operand *next = elements.data();
  for (uint32_t done = 0; done < size; done += part_size) {
    describe_data(op, {next, part_size / op.type.size()}, mode);
    access_memory(op, address, done == 0 ? nullptr : op.ir.getInt64(done), part_size, mode,
                  [&](value memory) {
                    for (uint32_t offset = 0; offset < part_size; offset += op.type.size()) {
                      visit(*next++, op.ir.offset(memory, offset));
                    }
                    return nullptr;
                  });
  }
}

/// Only atomic accesses state their alignment, which was checked. A parameter's may be less.
llvm::Align alignment(const instruction_lowering &op, access_mode mode) {
  return llvm::Align(mode.is_strong() ? op.type.size() : 1);
}

llvm::AtomicOrdering host_ordering(access_mode mode) {
  using enum llvm::AtomicOrdering;
  return std::array{NotAtomic, Monotonic, Acquire, Release}[static_cast<size_t>(mode.order)];
}

void load(instruction_lowering &op, access_mode mode) {
  const bool is_cached = op.module.mode.check && op.spelling().find(".nc") != std::string::npos;
  for_each_element(op, op.operands[0], op.operands[1], mode,
                   [&](const ptx::operand &target, value memory) {
                     llvm::LoadInst *loaded =
                         op.ir.CreateAlignedLoad(op.type_of(op.type), memory, alignment(op, mode));
                     loaded->setAtomic(host_ordering(mode));
                     op.write(target, loaded, op.type, type_check::relaxed);
                   });
  flag_hazard(op, op.ir.getInt1(is_cached), instrumentation::hazard::cached_load);
}

void load_uniform(instruction_lowering &op) {
  load(op, {op.take(".global") ? ptx::space::global : ptx::space::generic, access_kind::load});
}

void store(instruction_lowering &op) {
  const access_mode mode = take_access_mode(op, false);
  for_each_element(op, op.operands[1], op.operands[0], mode,
                   [&](const ptx::operand &source, value memory) {
                     op.ir
                         .CreateAlignedStore(op.read(source, op.type, type_check::relaxed), memory,
                                             alignment(op, mode))
                         ->setAtomic(host_ordering(mode));
                   });
}

const table<rule> load_store_rules = {
    {"ld", storable, 2, 3, [](auto &op) { load(op, take_access_mode(op, true)); }},
    {"ldu", storable, 2, 2, load_uniform},
    {"st", storable, 2, 3, store},
};

const table<requirement> load_store_requirements = {
    {".nc", 32, 31},
    {".mmio", 70, 82},
    {".L1::evict_normal|.L1::evict_unchanged|.L1::evict_first|.L1::evict_last|.L1::no_allocate", 70,
     74},
};

} // namespace
} // namespace ptxrt::cpu::lower
