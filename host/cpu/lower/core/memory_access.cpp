#include "cpu/lower/core/memory_access.hpp"

#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// Whether a mode must observe the access. Constants and parameters never change.
bool is_instrumented(const modes &chosen, access_mode mode) {
  return chosen.is_instrumented() && mode.where != ptx::space::constant &&
         mode.where != ptx::space::param &&
         (chosen.check || mode.is_strong() || (chosen.stats && mode.kind == access_kind::store));
}

value begin_instrumented(instruction_lowering &op, const memory_operand &target) {
  builder &ir = op.ir;
  const bool checks = op.module.mode.check;
  const value generic =
      ir.CreateAdd(target.address, ir.getInt64(generic_base(op, target.what.mode.where)));
  const value host = ir.call(instrumentation::service_for(op.module.mode, target.what),
                             op.function.thread, generic, std::bit_cast<uint64_t>(target.what),
                             checks ? get_shadow(ir, target.address) : ir.getInt64(0));
  return checks ? with_shadow_memory(ir, host,
                                     ir.load(op.function.thread, &thread_state::access_shadow))
                : host;
}

/// Emits the possible convergence point and the possible yield that precede an access.
void emit_scheduling_points(instruction_lowering &op, access_mode mode) {
  using enum memory_effect;
  const bool is_load = mode.kind == access_kind::load;
  op.function.mark_effect(mode.is_volatile || op.module.is_uniform_simt
                              ? (is_load ? volatile_load : volatile_store)
                              : (is_load ? plain_load : plain_store));
  // A warp in lockstep ends its time slice as a whole.
  if (mode.is_strong() && !(mode.is_volatile && op.module.keeps_lockstep())) {
    op.function.spend_fuel(polling_cost);
  }
}

/// Tells the spin tracker which word a strong access polls. The word is null, which counts as
/// progress, if the access changes memory or waits for the host, since no lane can end that wait.
/// `old` is what an atomic has read.
void mark_polling_access(instruction_lowering &op, const memory_operand &target, value memory,
                         value old) {
  builder &ir = op.ir;
  const access_kind kind = target.what.mode.kind;
  const value none = llvm::ConstantPointerNull::get(ir.getPtrTy());
  if (kind != access_kind::load && (kind != access_kind::atomic || old == nullptr)) {
    mark_poll(ir, op.function.thread, none, 0);
    return;
  }
  // Only mapped host memory has the same address on the device and the host.
  value is_progress = ir.CreateICmpEQ(ir.CreateIntToPtr(target.address, ir.getPtrTy()), memory);
  if (kind == access_kind::atomic) {
    llvm::Type *bits = ir.getIntNTy(old->getType()->getPrimitiveSizeInBits());
    is_progress = ir.CreateOr(
        is_progress, ir.CreateICmpNE(ir.CreateBitCast(old, bits), ir.CreateLoad(bits, memory)));
  }
  op.function.flow->add_poll(*mark_poll(ir, op.function.thread,
                                        ir.CreateSelect(is_progress, none, memory),
                                        target.what.size),
                             kind == access_kind::atomic);
}

void end_instrumented(instruction_lowering &op, access_mode mode, value has_stored) {
  llvm::CallInst *call = op.call_service(
      instrumentation::goes_to_checker(op.module.mode, mode) ? instrumentation::checker_end_access
                                                             : instrumentation::end_access,
      has_stored != nullptr ? op.ir.resize(has_stored, 32) : op.ir.getInt32(1),
      instrumentation::load_use::poll);
  if (op.function.flow && (mode.is_volatile || mode.kind == access_kind::atomic) &&
      mode.kind != access_kind::store) {
    op.function.flow->add_load(*call);
  }
}

} // namespace

void access_memory(instruction_lowering &op, const ptx::operand &address, uint32_t size,
                   access_mode mode, llvm::function_ref<value(value memory)> body) {
  access_memory(op, address, nullptr, size, mode, body);
}

void access_memory(instruction_lowering &op, const ptx::operand &address, value offset,
                   uint32_t size, access_mode mode, llvm::function_ref<value(value memory)> body) {
  if (address.is_in_frame()) {
    mode.is_volatile = false;
  } else if (may_be_global(mode.where) || mode.where == ptx::space::shared) {
    emit_scheduling_points(op, mode);
  }
  if (mode.is_strong() && mode.where != ptx::space::shared) {
    op.module.record_scope(mode.scope);
  }
  memory_operand target = resolve_memory(op, address, size, mode);
  if (target.host != nullptr) {
    body(target.host);
    return;
  }
  if (offset != nullptr) {
    target.address = op.ir.CreateAdd(target.address, offset);
  }
  const bool instruments = is_instrumented(op.module.mode, target.what.mode);
  if (!instruments) {
    initialised_address(op, target.address);
  }
  const value memory = instruments ? begin_instrumented(op, target) : host_memory(op, target);
  value old = body(memory);
  value has_stored = nullptr;
  if (old != nullptr && old->getType()->isStructTy()) {
    has_stored = op.ir.CreateExtractValue(old, 1);
    old = op.ir.CreateExtractValue(old, 0);
  }
  if (mode.is_strong() && op.module.keeps_lockstep() && !address.is_in_frame()) {
    mark_polling_access(op, target, memory, old);
  }
  if (instruments && mode.is_strong()) {
    end_instrumented(op, mode, has_stored);
  }
}

void require_alignment(instruction_lowering &op, const ptx::operand &address, uint32_t alignment,
                       access_mode mode) {
  builder &ir = op.ir;
  const memory_operand start = resolve_memory(op, address, alignment, mode);
  const value low_bits = ir.CreateAnd(initialised_address(op, start.address), alignment - 1);
  ir.if_then(ir.CreateIsNotNull(low_bits), [&] {
    ir.call_noreturn(services::bad_access, op.function.thread,
                     ir.CreateAdd(start.address, ir.getInt64(generic_base(op, mode.where))),
                     std::bit_cast<uint64_t>(start.what));
  });
}

void order_memory(instruction_lowering &op, memory_order order, memory_scope scope) {
  op.module.record_scope(scope);
  if (op.module.mode.is_instrumented()) {
    op.call_service(instrumentation::fence, order, scope);
  }
  op.ir.CreateFence(order == memory_order::seq_cst ? llvm::AtomicOrdering::SequentiallyConsistent
                                                   : llvm::AtomicOrdering::AcquireRelease);
}

} // namespace ptxrt::cpu::lower
