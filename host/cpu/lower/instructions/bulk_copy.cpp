// cp.async.bulk, cp.reduce.async.bulk and st.bulk. Each is a loop of ordinary accesses in the
// thread that starts it, so it runs on every engine, and `--check` finds any other thread that does
// not wait for it. It is complete when the instruction ends, so its groups need no waiting.
#include "cpu/lower/instructions/bulk_copy.hpp"

#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/atomic.hpp"
#include "cpu/lower/instructions/mbarrier.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// Of the addresses and the size of a copy.
constexpr uint32_t bulk_alignment = 16;

/// Reads a size, which must be a multiple of `unit`.
value bulk_size(instruction_lowering &op, size_t index, ptx::type as, uint32_t unit) {
  if (op.operands[index].is_constant() && op.operands[index].value % unit != 0) {
    op.fail("its size must be a multiple of {}", unit);
  }
  const value size = initialised_address(op, op.in(index, as));
  op.function.fail_if(op.ir.CreateIsNotNull(op.ir.CreateAnd(size, unit - 1)),
                      services::fault::bulk_size, op.line());
  return size;
}

/// Emits a loop that calls `body` with each offset below `size` that is a multiple of `step`.
void for_each_offset(instruction_lowering &op, value size, uint32_t step,
                     llvm::function_ref<void(value offset)> body) {
  builder &ir = op.ir;
  const value counter = op.function.allocate(ir.getInt64Ty());
  ir.CreateStore(ir.getInt64(0), counter);
  llvm::BasicBlock *test = ir.new_block();
  ir.CreateBr(test);
  ir.SetInsertPoint(test);
  const value offset = ir.CreateLoad(ir.getInt64Ty(), counter);
  ir.if_then(ir.CreateICmpULT(offset, ir.resize(size, 64)), [&] {
    body(offset);
    ir.CreateStore(ir.CreateAdd(offset, ir.getInt64(step)), counter);
    ir.CreateBr(test);
  });
}

struct bulk_direction {
  ptx::space to;
  ptx::space from;
  bool is_to_cluster;
};

/// The target's state space comes first.
bulk_direction take_direction(instruction_lowering &op) {
  using enum ptx::space;
  const std::string spelling = op.spelling();
  const bool is_to_global = spelling.find(".global") < spelling.find(".shared");
  if (is_to_global) {
    op.require_one_of({".global"});
    op.require_one_of({".shared::cta"});
    op.require_one_of({".bulk_group"});
    return {global, shared, false};
  }
  op.require_one_of({signals_mbarrier});
  if (spelling.find(".shared::cta") < spelling.find(".shared::cluster")) {
    op.require_one_of({".shared::cta"});
    op.require_one_of({".global"});
    op.require_version(86);
    return {shared, global, false};
  }
  op.require_one_of({".shared::cluster"});
  return {shared, op.require_one_of({".global", ".shared::cta"}) == 0 ? global : shared, true};
}

/// Checks the operands after the size: the mbarrier, the mask of blocks and the cache policy.
void take_last_operands(instruction_lowering &op, const bulk_direction &direction) {
  const bool is_multicast = direction.is_to_cluster && direction.from == ptx::space::global &&
                            op.take(".multicast::cluster");
  const size_t count = direction.to == ptx::space::global ? 3 : 4;
  take_cache_hint(op, direction.to != direction.from, count + (is_multicast ? 1 : 0));
  if (is_multicast) {
    const value mask = initialised_address(op, op.in(count, ptx::type_named(".u16")));
    op.function.fail_if(op.ir.CreateICmpNE(mask, op.ir.getInt16(1)), services::fault::cluster_mask,
                        op.line());
  }
}

/// Loads each `element` of the source, lets `write` put it in the target, and signals the mbarrier.
void transfer(instruction_lowering &op, const bulk_direction &direction, ptx::type element,
              access_mode target_mode, const update &write) {
  take_last_operands(op, direction);
  const access_mode source_mode = {direction.from, access_kind::load};
  const value size = bulk_size(op, 2, ptx::u32, bulk_alignment);
  require_alignment(op, op.operands[0], bulk_alignment, target_mode);
  require_alignment(op, op.operands[1], bulk_alignment, source_mode);
  for_each_offset(op, size, element.size(), [&](value offset) {
    value loaded = nullptr;
    access_memory(op, op.operands[1], offset, element.size(), source_mode, [&](value memory) {
      loaded = op.ir.CreateLoad(op.type_of(element), memory);
      return nullptr;
    });
    access_memory(op, op.operands[0], offset, element.size(), target_mode,
                  [&](value memory) { return write(memory, loaded); });
  });
  if (direction.to == ptx::space::shared) {
    complete_bytes(op, op.operands[3], ptx::space::shared, size);
  }
}

void bulk_prefetch(instruction_lowering &op) {
  op.require_one_of({".L2"});
  op.require_one_of({".global"});
  take_cache_hint(op, true, 2);
  resolve_memory(op, op.operands[0], 1, {ptx::space::global, access_kind::load});
  bulk_size(op, 1, ptx::u32, bulk_alignment);
}

void bulk_reduce(instruction_lowering &op) {
  op.require_one_of({".async"});
  op.require_one_of({".bulk"});
  const bulk_direction direction = take_direction(op);
  if (direction.from != ptx::space::shared) {
    op.fail("its source must be in .shared::cta");
  }
  transfer(op, direction, op.type,
           {direction.to, access_kind::reduction, memory_scope::device, memory_order::relaxed},
           direction.to == ptx::space::shared ? take_shared_reduction(op)
                                              : take_bulk_reduction(op));
}

/// st.bulk can only store zeros.
void bulk_clear(instruction_lowering &op) {
  op.take(".weak");
  const ptx::space where = op.take(".shared::cta") ? ptx::space::shared : ptx::space::generic;
  op.constant(2, 0, 0);
  const variable *named = op.find_register(op.operands[1]);
  const bool is_narrow = named != nullptr && named->declared.element.width == 32;
  constexpr uint32_t step = 8;
  for_each_offset(op, bulk_size(op, 1, is_narrow ? ptx::u32 : ptx::u64, step), step,
                  [&](value offset) {
                    access_memory(op, op.operands[0], offset, step, {where, access_kind::store},
                                  [&](value memory) {
                                    op.ir.CreateStore(op.ir.getInt64(0), memory);
                                    return nullptr;
                                  });
                  });
}

const table<rule> bulk_copy_rules = {
    {"cp.reduce", ".b32.b64.u32.u64.s32.s64.f16.bf16.f32.f64", 3, 4, bulk_reduce},
    {"st.bulk", "", 3, 3, bulk_clear},
};

const table<requirement> bulk_copy_requirements = {
    {"cp.async.bulk|cp.reduce", 90, 80},
    {"st.bulk", 100, 86},
};

} // namespace

void bulk_copy(instruction_lowering &op) {
  if (op.take(".commit_group")) {
    op.require_operands(0);
  } else if (op.take(".wait_group")) {
    op.take(".read");
    op.require_operands(1);
    op.constant(0, 0, INT32_MAX);
  } else if (op.take(".prefetch")) {
    bulk_prefetch(op);
  } else {
    const bulk_direction direction = take_direction(op);
    transfer(op, direction, ptx::b64, {direction.to, access_kind::store},
             [&](value memory, value loaded) {
               op.ir.CreateStore(loaded, memory);
               return nullptr;
             });
  }
}

} // namespace ptxrt::cpu::lower
