// fence and membar. Those that order only proxies emit nothing, so that they are not mistaken for a
// fence between threads.
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

void fence(instruction_lowering &op) {
  using enum memory_order;
  if (const auto limited = op.take_one_of(
          {".mbarrier_init", ".sync_restrict::shared::cta", ".sync_restrict::shared::cluster"})) {
    op.require_one_of({limited == 2 ? ".acquire" : ".release"});
    op.require_one_of({".cluster"});
    // These cover the block's own shared memory, which no other block can see.
    order_memory(op, limited == 2 ? acquire : release, memory_scope::block);
    return;
  }
  const size_t order = op.take_one_of({".acq_rel", ".sc", ".acquire", ".release"}).value_or(0);
  order_memory(op, std::array{acq_rel, seq_cst, acquire, release}[order], require_scope(op));
}

void memory_barrier(instruction_lowering &op) {
  // Some old code has a __threadfence between the steps of a warp, in place of volatile.
  op.function.mark_effect(memory_effect::volatile_store);
  order_memory(op, memory_order::seq_cst,
               static_cast<memory_scope>(op.require_one_of({".cta", ".gl", ".sys"})));
}

void proxy_fence(instruction_lowering &op) {
  if (op.require_one_of({".alias", ".async"}) == 1) {
    op.take_one_of({".global", ".shared::cta", ".shared::cluster"});
  }
}

const table<rule> fence_rules = {
    {"fence", "", 0, 0, fence},
    {"membar", "", 0, 0, memory_barrier},
    {"fence.proxy", "", 0, 0, proxy_fence},
    {"membar.proxy", "", 0, 0, [](auto &op) { op.require_one_of({".alias"}); }},
};

const table<requirement> fence_requirements = {
    {"fence", 70, 60},
    {".proxy", 60, 75},
    {".proxy .async", 90, 80},
    {".mbarrier_init", 90, 80},
    {".sync_restrict::shared::cta|.sync_restrict::shared::cluster", 90, 86},
};

} // namespace
} // namespace ptxrt::cpu::lower
