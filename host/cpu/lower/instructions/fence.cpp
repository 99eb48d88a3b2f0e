// Fences. Those that order only proxies, or only what lies in other blocks of a cluster, order
// nothing here: they must not pass for a fence between threads.
#include "cpu/lower/core/memory_modifiers.hpp"
#include "cpu/lower/passes/convergence.hpp"

namespace ptxrt::cpu::lower {
namespace {

void fence(instruction_lowering &op) {
  using enum memory_order;
  if (const auto limited = op.take_one_of(
          {".mbarrier_init", ".sync_restrict::shared::cta", ".sync_restrict::shared::cluster"})) {
    op.require_one_of({limited == 2 ? ".acquire" : ".release"});
    op.require_one_of({".cluster"});
    // These two cover the block's own shared memory, which no other block can see.
    if (limited != 0) {
      order_memory(op, limited == 2 ? acquire : release, memory_scope::block);
    }
    return;
  }
  const size_t order = op.take_one_of({".acq_rel", ".sc", ".acquire", ".release"}).value_or(0);
  order_memory(op, std::array{acq_rel, seq_cst, acquire, release}[order], require_scope(op));
}

void memory_barrier(instruction_lowering &op) {
  // Some old code has a __threadfence between the steps of a warp, in place of volatile.
  mark_effect(op.function, memory_effect::volatile_store);
  order_memory(op, memory_order::seq_cst,
               static_cast<memory_scope>(op.require_one_of({".cta", ".gl", ".sys"})));
}

void proxy_fence(instruction_lowering &op) {
  if (op.require_one_of({".alias", ".async"}) == 1) {
    op.take_one_of({".global", ".shared::cta", ".shared::cluster"});
  }
}

} // namespace

std::span<const rule> fence_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"fence", "", 0, 0, fence},
      {"membar", "", 0, 0, memory_barrier},
      {"fence.proxy", "", 0, 0, proxy_fence},
      {"membar.proxy", "", 0, 0, [](auto &op) { op.require_one_of({".alias"}); }},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
