#include "cpu/lower/access.hpp"

#include "cpu/exec/modes.hpp"
#include "cpu/lower/address.hpp"
#include "cpu/lower/convergence.hpp"
#include "cpu/lower/watch.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// Whether a mode needs to hear of the access. Constants and parameters never change.
bool is_followed(access_mode mode) {
  const modes &chosen = modes::get();
  return chosen.is_watched() && mode.where != ptx::space::constant &&
         mode.where != ptx::space::param &&
         (chosen.check || mode.is_strong() || (chosen.stats && mode.kind == access_kind::store));
}

value begin_followed(step &s, const memory_operand &target) {
  builder &ir = s.ir;
  const bool checks = modes::get().check;
  const value generic =
      ir.CreateAdd(target.address, ir.getInt64(generic_base(s, target.what.mode.where)));
  const value host = ir.call(watch::service_for(target.what), s.function.thread, generic,
                             std::bit_cast<uint64_t>(target.what),
                             checks ? unwritten_bits(ir, target.address) : ir.getInt64(0));
  return checks ? with_written_bits_at(ir, host, ir.get(s.function.thread, &thread_state::written))
                : host;
}

/// Lets other lanes and threads go first, where they should.
void give_way(step &s, access_mode mode) {
  using enum memory_effect;
  const bool is_load = mode.kind == access_kind::load;
  mark_effect(s.function, mode.is_volatile ? (is_load ? volatile_load : volatile_store)
                                           : (is_load ? plain_load : plain_store));
  // A warp in lockstep ends its turn as a whole.
  if (mode.is_strong() && !(mode.is_volatile && s.function.module.keeps_lockstep)) {
    s.function.spend_fuel(polling_cost);
  }
}

void end_followed(step &s, access_mode mode, value has_stored) {
  llvm::CallInst *call =
      s.ir.call(watch::end_access, s.function.thread,
                has_stored != nullptr ? s.ir.resize(has_stored, 32) : s.ir.getInt32(1),
                watch::load_use::poll);
  if (s.function.uses && mode.is_volatile && mode.kind == access_kind::load) {
    s.function.uses->note_load(*call);
  }
}

} // namespace

void access_memory(step &s, const ptx::operand &address, uint32_t size, access_mode mode,
                   llvm::function_ref<value(value memory)> body) {
  if (is_in_frame(address.name)) {
    mode.is_volatile = false;
  } else if (mode.where == ptx::space::generic || mode.where == ptx::space::global ||
             mode.where == ptx::space::shared) {
    give_way(s, mode);
  }
  s.function.module.result.has_block_scope |=
      mode.is_strong() && mode.scope == memory_scope::block && mode.where != ptx::space::shared;
  const memory_operand target = resolve_memory(s, address, size, mode);
  if (target.host != nullptr) {
    body(target.host);
  } else if (!is_followed(target.what.mode)) {
    address_by(s, target.address);
    body(host_memory(s, target));
  } else if (const value has_stored = body(begin_followed(s, target)); mode.is_strong()) {
    end_followed(s, mode, has_stored);
  }
}

void order_memory(step &s, memory_order order, memory_scope scope) {
  s.function.module.result.has_block_scope |= scope == memory_scope::block;
  if (modes::get().is_watched()) {
    s.ir.call(watch::fence, s.function.thread, order, scope);
  }
  s.ir.CreateFence(order == memory_order::seq_cst ? llvm::AtomicOrdering::SequentiallyConsistent
                                                  : llvm::AtomicOrdering::AcquireRelease);
}

} // namespace ptxrt::cpu::lower
