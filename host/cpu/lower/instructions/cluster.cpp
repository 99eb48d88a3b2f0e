// The instructions of clusters. Each block is a cluster of its own, so its rank is zero, and
// .shared::cluster is its own shared memory.
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/atomic.hpp"
#include "cpu/lower/instructions/mbarrier.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// A shared address holds its block's rank in this byte. So the address of a block that does not
/// exist can be computed, and any access through it is out of bounds.
constexpr unsigned rank_shift = 24;
constexpr uint64_t max_rank = 0xFF;

void synchronise_cluster(instruction_lowering &op) {
  op.take(".aligned");
  if (op.require_one_of({".arrive", ".wait"}) == 0) {
    const bool is_relaxed = op.take_one_of({".relaxed", ".release"}) == 0;
    op.function.mark_effect(memory_effect::plain_store);
    op.call_service(services::cluster_arrive,
                    is_relaxed ? memory_order::relaxed : memory_order::release, op.line());
  } else {
    op.take(".acquire");
    op.function.mark_effect(memory_effect::barrier);
    op.call_service(services::cluster_wait, op.line());
  }
}

ptx::space take_cluster_space(instruction_lowering &op) {
  return op.take(".shared::cluster") ? ptx::space::shared : ptx::space::generic;
}

/// Operand 1, which is an address without brackets, in 64 bits.
value cluster_address(instruction_lowering &op) {
  const ptx::space where = take_cluster_space(op);
  const ptx::operand &from = op.operands[1];
  const bool is_variable = where == ptx::space::shared && from.form == ptx::operand::kind::name &&
                           op.find_register(from) == nullptr && !from.is_negated &&
                           from.component.empty();
  return is_variable ? address_in(op, from, where) : op.ir.resize(op.in(1), 64);
}

void map_address(instruction_lowering &op) {
  builder &ir = op.ir;
  const value own = ir.CreateAnd(cluster_address(op), ~(max_rank << rank_shift));
  const value rank = ir.CreateBinaryIntrinsic(
      llvm::Intrinsic::umin, ir.resize(op.in(2, ptx::u32), 64), ir.getInt64(max_rank));
  op.out(ir.resize(ir.CreateOr(own, ir.CreateShl(rank, rank_shift)), op.type.width));
}

void rank_of_address(instruction_lowering &op) {
  builder &ir = op.ir;
  op.out(ir.resize(ir.CreateAnd(ir.CreateLShr(cluster_address(op), rank_shift), max_rank), 32),
         ptx::u32);
}

/// Writes at once, and then signals the mbarrier.
void store_and_signal(instruction_lowering &op) {
  op.require_one_of({signals_mbarrier});
  op.take_one_of({".weak", ".cluster"});
  const ptx::space where = take_cluster_space(op);
  const std::vector<ptx::operand> elements = op.elements(op.operands[1], op.take_vector());
  const uint32_t size = elements.size() * op.type.size();
  if (size > 16) {
    op.fail("a vector has at most 16 bytes");
  }
  access_memory(op, op.operands[0], size, {where, access_kind::store}, [&](value memory) {
    for (const auto &[index, element] : llvm::enumerate(elements)) {
      op.ir.CreateStore(op.read(element, op.type), op.ir.offset(memory, index * op.type.size()));
    }
    return nullptr;
  });
  complete_bytes(op, op.operands[2], where, op.ir.getInt32(size));
}

void reduce_and_signal(instruction_lowering &op) {
  op.require_one_of({signals_mbarrier});
  op.require_one_of({".relaxed"});
  op.require_one_of({".cluster"});
  const ptx::space where = take_cluster_space(op);
  const update apply = take_shared_reduction(op);
  const value operand = op.in(1);
  access_memory(op, op.operands[0], op.type.size(),
                {where, access_kind::reduction, memory_scope::block, memory_order::relaxed},
                [&](value memory) { return apply(memory, operand); });
  complete_bytes(op, op.operands[2], where, op.ir.getInt32(op.type.size()));
}

const table<rule> cluster_rules = {
    {"barrier.cluster", "", 0, 0, synchronise_cluster},
    {"mapa", ".u32.u64", 3, 3, map_address},
    {"getctarank", ".u32.u64", 2, 2, rank_of_address},
    {"st.async", ".b32.b64.u32.u64.s32.s64.f32.f64", 3, 3, store_and_signal},
    {"red.async", ".b32.u32.s32.u64", 3, 3, reduce_and_signal},
};

const table<requirement> cluster_requirements = {
    {"mapa|getctarank", 90, 78},
    {"barrier.cluster .release|.relaxed|.acquire", 90, 80},
    {"st.async|red.async", 90, 81},
    {"st.async .cluster", 90, 87},
};

} // namespace
} // namespace ptxrt::cpu::lower
